#include "sim/capacity/config/not_modelled.h"

#include <array>

#include "models/hadoop/keys.h"
#include "models/text.h"

namespace headroom::capacity {
namespace {

using hadoop::Section;

constexpr std::string_view kManaged = "auto-create-child-queue.enabled";
constexpr std::string_view kFlexible = "auto-queue-creation-v2.enabled";
constexpr std::string_view kPriorityAcl = "acl_application_max_priority";

/// A key that is harmless only while it is blank or has one value.
struct Unmodelled {
  std::string_view key;
  std::string_view harmless;
  std::string_view message;
};

constexpr auto kWarned = std::to_array<Unmodelled>({
    {"yarn.scheduler.capacity.schedule-asynchronously.enable", "false",
     "asynchronous scheduling is not modelled; heartbeats stand in for it, with no off-switch limit"},
    {"yarn.scheduler.capacity.multi-node-placement-enabled", "false",
     "multi-node placement is not modelled; hosts are looked at one at a time"},
    {"yarn.scheduler.capacity.lazy-preemption-enabled", "false",
     "lazy preemption is not modelled; containers are killed when their wait is over"},
    {"yarn.node-labels.exclusive-enforced-partitions", "", "enforced partitions are not modelled"},
    {"yarn.resourcemanager.am.max-attempts", "", "limits on attempts are not modelled; a job is retried until it ends"},
    {"yarn.resourcemanager.am.global.max-attempts", "",
     "limits on attempts are not modelled; a job is retried until it ends"},
    {"yarn.resourcemanager.nodemanagers.heartbeat-interval-scaling-enable", "false",
     "heartbeat scaling is not modelled; the interval stays fixed"},
    {"yarn.resourcemanager.opportunistic-container-allocation.enabled", "false",
     "opportunistic containers are not modelled; every container is guaranteed"},
    {"yarn.resourcemanager.placement-constraints.handler", "disabled", "placement constraints are not modelled"},
    {"yarn.resourcemanager.reservation-system.enable", "false", "the reservation system is not modelled"},
    {"yarn.resourcemanager.scheduler.class",
     "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
     "this scheduler is not modelled; the CapacityScheduler is simulated in its place"},
    {"yarn.scheduler.configuration.store.class", "file",
     "a configuration store is not modelled; the live queues may differ from these files"},
});

constexpr auto kRefused = std::to_array<Unmodelled>({
    {"yarn.scheduler.capacity.queue-mappings", "",
     "queue mappings are not modelled; name each job's queue in the trace and unset this"},
    {"yarn.scheduler.capacity.mapping-rule-format", "legacy",
     "mapping rules are not modelled; name each job's queue in the trace and unset this"},
    {"yarn.scheduler.queue-placement-rules.app-name", "",
     "queue mappings are not modelled; name each job's queue in the trace and unset this"},
});

bool is_used(const Section& keys, const Unmodelled& setting) {
  const std::string value = lower(keys.text(setting.key));
  return !value.empty() && value != lower(setting.harmless);
}

/// Whoever passes either of root's ACLs may submit to any queue.
bool has_acls(const Section& keys) {
  const Section root = keys / hadoop::queue_prefix("root");
  return keys.flag("yarn.acl.enable", false) && root.text("acl_submit_applications", "*") != "*" &&
         root.text("acl_administer_queue", "*") != "*";
}

void warn_of_unmodelled(const Section& keys) {
  for (const Unmodelled& setting : kWarned) {
    if (is_used(keys, setting)) keys.warn(setting.key, setting.message);
  }
  for (const hadoop::Property* property : (keys / "yarn.resource-types.").all()) {
    if (property->name.ends_with(".units") || property->name.ends_with(".tags")) {
      keys.warn(property->name, "a type's units and tags are not modelled; amounts are taken as they stand");
    }
  }
}

}  // namespace

bool check_cluster_is_modelled(const Section& keys) {
  warn_of_unmodelled(keys);
  bool modelled = !has_acls(keys);
  if (!modelled) keys.refuse("yarn.acl.enable", "ACLs are not modelled; set this to false to let every job in");
  for (const Unmodelled& setting : kRefused) {
    if (!is_used(keys, setting)) continue;
    keys.refuse(setting.key, setting.message);
    modelled = false;
  }
  return modelled;
}

bool check_queue_is_modelled(const Section& queue_keys) {
  bool modelled = !creates_queues(queue_keys);
  for (const std::string_view key : {kManaged, kFlexible}) {
    if (queue_keys.flag(key, false)) queue_keys.refuse(key, "created queues are not modelled; list the children");
  }
  if (queue_keys.text(kPriorityAcl).find('[') != std::string::npos) {  // Hadoop ships with `*`, which is no rule.
    queue_keys.refuse(kPriorityAcl, "priority ACLs are not modelled; give priorities in the trace and unset this");
    modelled = false;
  }
  return modelled;
}

bool creates_queues(const Section& queue_keys) {
  return queue_keys.flag(kManaged, false) || queue_keys.flag(kFlexible, false);
}

}  // namespace headroom::capacity
