#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "sim/fair/asking_list.h"
#include "sim/fair/shares.h"

namespace headroom::fair {
namespace {

struct Asker : Listed<2> {
  std::int64_t memory = 0;
};

/// By sorting them all.
std::vector<const Listed<2>*> those_that_fit(const std::vector<Asker>& askers, std::int64_t room) {
  std::vector<const Listed<2>*> found;
  for (const Asker& asker : askers) {
    if (asker.is_listed() && asker.memory <= room) found.push_back(&asker);
  }
  std::ranges::sort(found, {}, [](const Listed<2>* each) { return std::pair(each->rank().key, each->rank().tie); });
  return found;
}

}  // namespace

TEST_CASE("an asking list offers those that fit, in order, however they have come, moved and gone") {
  std::mt19937 random(1);
  std::vector<Asker> askers(60);
  AskingList<2> list;
  for (int step = 0; step < 3000; ++step) {
    const std::size_t at = random() % askers.size();
    askers[at].memory = 1 + static_cast<std::int64_t>(random() % 20);
    const SortKey<2> key{static_cast<double>(random() % 2), 0, static_cast<double>(random() % 12)};
    random() % 4 == 0 ? askers[at].unlist() : askers[at].list_in(list, {key, at}, {{{askers[at].memory, 1}}});

    const auto room = static_cast<std::int64_t>(random() % 22);
    std::vector<const Listed<2>*> offered;
    const auto fit = [&](const Needs<2>& needs) { return needs.least[kMemory] <= room; };
    list.find(fit, [&](const Listed<2>& each) {
      offered.push_back(&each);
      return false;
    });
    REQUIRE(offered == those_that_fit(askers, room));

    std::vector<const Listed<2>*> one_by_one;
    for (const Listed<2>* each = list.first(fit); each != nullptr; each = AskingList<2>::next(*each, fit))
      one_by_one.push_back(each);
    REQUIRE(one_by_one == offered);
  }
}

TEST_CASE("an equal share is rounded up, and past 2^25 to the last step of Hadoop's search") {
  CHECK(equal_share(0, 3) == 0);
  CHECK(equal_share(9, 3) == 3);
  CHECK(equal_share(10, 3) == 4);
  CHECK(equal_share((1 << 25) + 1, 1) == (1 << 25) + 2);
  CHECK(equal_share((1 << 27) + 1, 1) == (1 << 27) + 8);
}

TEST_CASE("an equal share is what the search gives each of the jobs") {
  std::mt19937_64 random(1);
  for (int step = 0; step < 2000; ++step) {
    const auto amount = static_cast<std::int64_t>(random() >> (12 + random() % 52));
    std::vector<Sharer> jobs(1 + random() % 9);
    divide(amount, jobs);
    REQUIRE(equal_share(amount, std::ssize(jobs)) == jobs.front().share);
  }
}

TEST_CASE("a job's weight times the leaf's share for each unit of weight is what the search gives that job") {
  std::mt19937_64 random(2);
  JobWeights weights;
  std::vector<Sharer> jobs;
  for (int step = 0; step < 2000; ++step) {
    const float weight = static_cast<float>(random() % 40) / 3;
    weights.add(weight, 1);
    jobs.push_back({weight});
    while (jobs.size() > 1 && random() % 2 == 0) {
      weights.add(static_cast<float>(jobs.front().weight), -1);
      jobs.erase(jobs.begin());
    }
    const auto amount = static_cast<std::int64_t>(random() >> (12 + random() % 52));
    divide(amount, jobs);
    const double per_weight = weights.per_weight(amount);
    for (const Sharer& job : jobs) REQUIRE(yarn::truncate(job.weight * per_weight) == job.share);
  }
}

}  // namespace headroom::fair
