#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace headroom {

/// A record for each job that has come and not ended, or for each of its stages. Records never move.
///
/// They lie in pages of neighbours, and a page is used again once its last record is removed. So a job that has ended
/// or is yet to come takes almost no memory.
template <typename Record>
class LiveRecords {
 public:
  explicit LiveRecords(std::size_t ids = 0) : pages_(ids / kPageSize + 1, new_page()) {}

  /// It gets a default record if it has none.
  Record& add(std::uint32_t id) {
    Page*& page = pages_[id / kPageSize];
    if (page == blank()) page = new_page();
    page->live[id % kPageSize] = true;
    return page->records[id % kPageSize];
  }

  void remove(std::uint32_t id) {
    if (find(id) == nullptr) return;
    Page*& page = pages_[id / kPageSize];
    page->records[id % kPageSize] = Record();
    page->live[id % kPageSize] = false;
    if (page->live.none()) spare_.push_back(std::exchange(page, blank()));
  }

  /// Null if it has none.
  [[nodiscard]] Record* find(std::uint32_t id) {
    Page& page = *pages_[id / kPageSize];
    return page.live[id % kPageSize] ? &page.records[id % kPageSize] : nullptr;
  }
  /// An id that has none reads as a default record.
  const Record& operator[](std::uint32_t id) const { return pages_[id / kPageSize]->records[id % kPageSize]; }
  /// It must have one if it is to be changed.
  Record& operator[](std::uint32_t id) { return pages_[id / kPageSize]->records[id % kPageSize]; }

 private:
  static constexpr std::size_t kPageSize = 16;

  struct Page {
    std::array<Record, kPageSize> records{};
    std::bitset<kPageSize> live;
  };

  /// It stands for every page that has no record.
  [[nodiscard]] Page* blank() const { return owned_.front().get(); }

  Page* new_page() {
    if (spare_.empty()) return owned_.emplace_back(std::make_unique<Page>()).get();
    Page* const page = spare_.back();
    spare_.pop_back();
    return page;
  }

  std::vector<std::unique_ptr<Page>> owned_;
  std::vector<Page*> spare_;
  std::vector<Page*> pages_;
};

}  // namespace headroom
