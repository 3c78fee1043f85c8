// What a file format provides: finding a boundary, reading fields and writing a valid file.
// A new format is one file that defines a Format, and one row in formats.cpp.
#pragma once

#include <memory>

#include "base/error.h"
#include "base/options.h"
#include "format/batch.h"
#include "io/output.h"
#include "record/field.h"

namespace rp {

// Whole records. The text ends with a line feed, and kPadding follows it.
struct Block {
  std::string_view text;
  bool last = false;  // It reaches the end of the file, so it holds whatever was left.
};

// Reads blocks for one thread.
class Decoder {
 public:
  virtual ~Decoder() = default;
  // Adds every record of the block to `batch`, as a row or a reject, and sets its line count.
  virtual void decode(const Block& block, Batch& batch) = 0;
  // Appends all top-level fields of a row of the block that was decoded last.
  virtual void members(const Row& row, Arena& arena, std::vector<Member>& members) = 0;
  // Appends such a row as JSON, without a line end.
  virtual void append_json(const Row& row, Arena& arena, Buffer& out);

 private:
  std::vector<Member> members_;
};

struct Request {
  const FieldSet& fields;  // It outlives the decoder.
  bool check_all;          // Check every field in full, not only those asked for.
};

// How one file spells its records, as learned from its start. Shared between threads.
class Layout {
 public:
  virtual ~Layout() = default;

  // The bytes before the first record.
  virtual size_t header_size() const { return 0; }
  // The byte that line numbers count.
  virtual char line_end() const { return '\n'; }
  // The length of the longest start of `text` that is certain to be whole records; 0 if there is
  // none. `text` starts at a boundary, unless resynchronises().
  virtual size_t whole_records(std::string_view text) const = 0;
  // Whether whole_records() can tell a boundary from the kilobyte around it, wherever `text`
  // starts.
  virtual bool resynchronises() const { return true; }
  virtual std::unique_ptr<Decoder> decoder(const Request& request) const = 0;
};
using LayoutPtr = std::shared_ptr<const Layout>;

// Makes one valid file from records of one format. The base class suits formats without a header.
class Writer : public Sink {
 public:
  explicit Writer(Sink& out) : out_(out) {}

  // Appends a record of a file with this layout, as the output spells it, with its line end.
  // Called from any thread.
  virtual void append(const Layout& /*layout*/, std::string_view record, Buffer& out) const {
    out.append(record);
    out.append('\n');
  }
  // Takes whole records that append() made, in their final order.
  void write(std::string_view records) override { out_.write(records); }
  virtual void finish() {}

 protected:
  Sink& out_;
};

// A mistake in a file's header. The reader adds the file's name.
class HeaderError : public Error {
 public:
  template <class... Parts>
  explicit HeaderError(uint64_t line, const Parts&... parts) : Error(cat(line, ": ", parts...)) {}
};

struct Format {
  std::string_view name;
  std::string_view aliases;     // Separated by spaces.
  std::string_view extensions;  // Those that select this format; files written get the first.
  bool lenient = false;         // Junk is expected: it is set aside unless --bad fail is given.
  bool has_header = false;

  // With a header, `head` is the start of a file, at least 64 KiB unless `whole`; return null to
  // see more. Without one, it is called once with no text. Throws UsageError and HeaderError.
  LayoutPtr (*layout)(const Options& options, std::string_view head, bool whole) = nullptr;
  // For a format with a header: a writer for records of files with these layouts.
  std::unique_ptr<Writer> (*writer)(const std::vector<LayoutPtr>& layouts, Sink& out) = nullptr;
};

}  // namespace rp
