#include "analysis/results/storage/file_writer.h"

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include "analysis/results/storage/compress.h"
#include "analysis/results/storage/hdf5.h"

namespace headroom {
namespace {

constexpr std::size_t kMostChunkBytes = 1 << 20;

struct Shape {
  std::size_t cell_size;
  std::size_t rows;  ///< So far.
  std::size_t chunk_rows;
  bool grows;
};

std::size_t longest_text(const Codec& codec, Fields<const std::byte> fields) {
  std::size_t longest = 1;
  for (std::size_t row = 0; row < fields.count; ++row) {
    longest = std::max(longest, codec.text(fields, row).size());
  }
  return longest;
}

/// Whether a few very long texts would make padding most of a large column.
bool too_ragged_to_pad(const StoredColumn& column, Fields<const std::byte> rows) {
  if (column.codec.kind != CellKind::kText || rows.count == 0) return false;
  const Fields<const std::byte> fields = column.in(rows, 0, rows.count);
  std::size_t bytes = 0;
  for (std::size_t row = 0; row < fields.count; ++row) bytes += column.codec.text(fields, row).size() + 1;
  return longest_text(column.codec, fields) * fields.count > 32 * bytes + 16 * kMostChunkBytes;
}

Shape shape_of(const StoredColumn& column, Fields<const std::byte> rows, std::optional<std::size_t> first_row) {
  if (first_row) return {column.codec.size, *first_row + rows.count, kChunkRows, true};
  if (rows.count == 0) return {std::max<std::size_t>(column.codec.size, 1), 0, 0, false};
  const bool text = column.codec.kind == CellKind::kText;
  const std::size_t size = text ? longest_text(column.codec, column.in(rows, 0, rows.count)) : column.codec.size;
  return {size, rows.count, std::min({rows.count, kChunkRows, kMostChunkBytes / size + 1}), false};
}

void set_attribute(const H5::H5Object& object, const char* name, const H5::DataType& type, const void* value) {
  object.createAttribute(name, type, H5::DataSpace()).write(type, value);
}

void set_text(const H5::H5Object& object, const char* name, std::string_view text) {
  if (!text.empty()) set_attribute(object, name, cell_type(CellKind::kText, text.size()), text.data());
}

void describe(const H5::DataSet& dataset, const StoredColumn& column) {
  std::string values;
  for (const std::string_view value : column.meaning.values) values.append(values.empty() ? "" : " ").append(value);
  set_text(dataset, "unit", column.meaning.unit);
  set_text(dataset, "row_of", column.meaning.row_of);
  set_text(dataset, "values", values);
  if (column.meaning.optional && column.codec.kind != CellKind::kReal) {
    const std::int64_t none = column.codec.size == 4 ? UINT32_MAX : INT64_MAX;
    set_attribute(dataset, "none", H5::PredType::NATIVE_INT64, &none);
  }
}

H5::DataSet create(const H5::H5File& file, const StoredColumn& column, const H5::DataType& type,
                   const H5::DataSpace& space, const H5::DSetCreatPropList& storage) {
  const H5::LinkCreatPropList link;
  link.setCreateIntermediateGroup(true);
  const H5::DataSet dataset = file.createDataSet(column.path, type, space, storage, H5::DSetAccPropList::DEFAULT, link);
  describe(dataset, column);
  return dataset;
}

H5::DataSet create(const H5::H5File& file, const StoredColumn& column, const Shape& shape) {
  const int rank = column.lanes == 0 ? 1 : 2;
  const std::array<hsize_t, 2> size{shape.rows, column.lanes};
  const std::array<hsize_t, 2> most{shape.grows ? H5S_UNLIMITED : shape.rows, column.lanes};
  const std::array<hsize_t, 2> chunk{shape.chunk_rows, 1};
  const H5::DSetCreatPropList storage;
  if (shape.rows > 0) {
    storage.setChunk(rank, chunk.data());
    storage.setShuffle();
    storage.setDeflate(1);
  }
  return create(file, column, cell_type(column.codec.kind, shape.cell_size), {rank, size.data(), most.data()}, storage);
}

/// As strings of variable length, which HDF5 neither compresses nor writes fast.
void write_ragged(const H5::H5File& file, const StoredColumn& column, Fields<const std::byte> fields) {
  std::vector<std::string> copies(fields.count);  // Each must end in a zero.
  std::vector<const char*> texts(fields.count);
  for (std::size_t row = 0; row < fields.count; ++row)
    texts[row] = (copies[row] = column.codec.text(fields, row)).c_str();
  const H5::DataType type = cell_type(CellKind::kText, H5T_VARIABLE);
  const hsize_t rows = fields.count;
  create(file, column, type, {1, &rows}, {}).write(static_cast<const void*>(texts.data()), type);
}

/// The C++ API has no call for a chunk that is compressed already.
void put_chunk(hid_t dataset, std::array<hsize_t, 2> place, std::span<const std::byte> chunk) {
  if (H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, place.data(), chunk.size(), chunk.data()) < 0)
    throw H5::DataSetIException();
}

}  // namespace

/// Every call into the library goes through here, one at a time.
class FileWriter::Hdf5 {
 public:
  /// Runs `work(file)`.
  void use(const auto& work) {
    const std::scoped_lock lock(mutex_);
    try {
      errno = 0;
      H5::Exception::dontPrint();  // Each thread has its own setting.
      if (failure_ == 0) work(file_);
    } catch (const H5::Exception&) {
      failure_ = errno != 0 ? errno : EIO;
    }
    if (failure_ != 0) throw std::system_error(failure_, std::generic_category(), "cannot write the results");
  }

  /// Creates the column's dataset, or lets it grow.
  hid_t prepare(const StoredColumn& column, const Shape& shape) {
    auto found = datasets_.find(column.path);
    if (found == datasets_.end()) {
      found = datasets_.emplace(column.path, Dataset{create(file_, column, shape), shape.rows}).first;
    }
    Dataset& dataset = found->second;
    if (shape.rows > dataset.rows) {
      dataset.handle.extend(std::array<hsize_t, 2>{shape.rows, column.lanes}.data());
      dataset.rows = shape.rows;
    }
    return dataset.handle.getId();
  }

  void close() {
    for (auto& [path, dataset] : datasets_) dataset.handle.close();
    file_.close();
  }

  [[nodiscard]] bool failed() const { return failure_ != 0; }

 private:
  struct Dataset {
    H5::DataSet handle;
    std::size_t rows;
  };

  std::mutex mutex_;
  H5::H5File file_;
  std::map<std::string, Dataset> datasets_;
  int failure_ = 0;
};

FileWriter::FileWriter(const std::string& path) : hdf5_(std::make_unique<Hdf5>()) {
  hdf5_->use([&](H5::H5File& file) { file = H5::H5File(path, H5F_ACC_TRUNC, {}, file_access()); });
}

FileWriter::~FileWriter() {
  // HDF5 cannot close a file after a failed write, and may crash trying.
  if (hdf5_->failed()) std::ignore = hdf5_.release();
}

void FileWriter::write(const StoredTable& table, Fields<const std::byte> rows, std::optional<std::size_t> first_row) {
  for (const StoredColumn& column : table.columns) {
    if (too_ragged_to_pad(column, rows)) {
      hdf5_->use([&](H5::H5File& file) { write_ragged(file, column, column.in(rows, 0, rows.count)); });
    } else {
      write(column, rows, first_row);
    }
  }
}

void FileWriter::write(const StoredColumn& column, Fields<const std::byte> rows, std::optional<std::size_t> first_row) {
  const Shape shape = shape_of(column, rows, first_row);
  hid_t dataset = H5I_INVALID_HID;
  hdf5_->use([&](H5::H5File& /*file*/) { dataset = hdf5_->prepare(column, shape); });
  const std::size_t chunk_bytes = shape.chunk_rows * shape.cell_size;
  thread_local std::vector<std::byte> cells;
  cells.resize(std::max(cells.size(), chunk_bytes));
  for (std::size_t row = 0; row < rows.count; row += shape.chunk_rows) {
    const std::size_t count = std::min(shape.chunk_rows, rows.count - row);
    std::fill(cells.data() + count * shape.cell_size, cells.data() + chunk_bytes, std::byte{});
    for (std::size_t lane = 0; lane < std::max<std::size_t>(column.lanes, 1); ++lane) {
      column.codec.pack(column.in(rows, row, count, lane), cells.data(), shape.cell_size);
      const std::span<const std::byte> chunk = compress_chunk({cells.data(), chunk_bytes}, shape.cell_size);
      hdf5_->use([&](H5::H5File& /*file*/) { put_chunk(dataset, {first_row.value_or(0) + row, lane}, chunk); });
    }
  }
}

void FileWriter::set(const char* name, std::int64_t value) {
  hdf5_->use([&](H5::H5File& file) { set_attribute(file, name, H5::PredType::NATIVE_INT64, &value); });
}

void FileWriter::set(const char* name, std::string_view text) {
  hdf5_->use([&](H5::H5File& file) { set_text(file, name, text); });
}

void FileWriter::close() {
  hdf5_->use([&](H5::H5File& /*file*/) { hdf5_->close(); });
}

}  // namespace headroom
