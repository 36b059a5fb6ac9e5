#pragma once

#include <array>
#include <cstdint>
#include <memory>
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

  Record& add(std::uint32_t id) {
    Page*& page = pages_[id / kPageSize];
    if (page == blank()) page = new_page();
    ++page->count;
    return page->records[id % kPageSize];
  }

  void remove(std::uint32_t id) {
    Page*& page = pages_[id / kPageSize];
    page->records[id % kPageSize] = Record();
    if (--page->count > 0) return;
    spare_.push_back(page);
    page = blank();
  }

  /// Any other id has a default record, which must not be changed.
  Record& operator[](std::uint32_t id) const { return pages_[id / kPageSize]->records[id % kPageSize]; }

 private:
  static constexpr std::size_t kPageSize = 16;

  struct Page {
    std::array<Record, kPageSize> records{};
    std::size_t count = 0;
  };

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
