// The reader that all filters share: inputs in, wanted fields out, on every core and in order.
#pragma once

#include "scan/dispatcher.h"
#include "scan/ledger.h"

namespace rp {

class Reader {
 public:
  // `rejects_path` and `in_job` are as for a Ledger. Throws UsageError.
  Reader(const Options& options, Pieces pieces, std::string rejects_path = "", bool in_job = false);

  const Settings& settings() const { return settings_; }
  const Pieces& pieces() const { return pieces_; }
  Ledger& ledger() { return ledger_; }
  // A command adds the fields that it needs before it reads.
  FieldSet& fields() { return fields_; }

  // Reads everything. `process(thread, sieve, out)` sees each block; what it appends to `out` goes
  // to `sink` in the order of the input. Returns how many threads took part.
  using Process = std::function<void(size_t thread, Sieve&, Buffer& out)>;
  size_t scan(const Process& process, Sink* sink = nullptr);

  // For commands that pull blocks themselves.
  std::unique_ptr<BlockReader> open(size_t piece);
  std::unique_ptr<Sieve> make_sieve();

  // The format of the records as they are written: that of the inputs, or JSON lines with --parse.
  // Throws if the inputs are of several formats.
  const Format& output_format() const;
  // A writer of such records. Where there are headers, it reads those of all inputs first.
  std::unique_ptr<Writer> make_writer(Sink& out);
  // Appends a row for that writer.
  void append_record(const Writer& writer, Sieve& sieve, uint32_t row, Buffer& out) const {
    if (!settings_.parse) return writer.append(sieve.layout(), sieve.text(row), out);
    sieve.append_json(row, out);
    out.append('\n');
  }

 private:
  Settings settings_;
  Pieces pieces_;
  FieldSet fields_;
  Ledger ledger_;
  std::vector<std::unique_ptr<BlockReader>> opened_;  // Pipes whose header has been read.
  std::vector<LayoutPtr> layouts_;  // Of the inputs, once their records are to be written.
};

}  // namespace rp
