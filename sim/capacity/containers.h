#pragma once

// Keeps the books as requests, containers and reservations come and go. Nothing here checks a limit.

#include "sim/capacity/state.h"

namespace headroom::capacity::HEADROOM_WIDTH {

/// Sets how many tasks a request has pending, other than by starting one.
void set_pending(State& state, Request& request, std::int32_t pending);

/// A swap gives up the request's oldest reservation for the container.
void start_container(State& state, Request& request, HostId host, bool swap);
void end_container(State& state, const Task& task);

void reserve(State& state, Request& request, HostId host);
void start_reserved(State& state, HostId host);
void drop_reservation(State& state, HostId host);
void move_reservation(State& state, HostId from, HostId to);

/// Puts the host in or out of the sets of open and ready hosts.
void classify(State& state, HostId id);

}  // namespace headroom::capacity::HEADROOM_WIDTH
