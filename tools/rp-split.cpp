#include "cli/filter.h"
#include "ops/split.h"

int main(int argc, char** argv) {
  using rp::Arity;
  const rp::Command command = {
      .name = "rp-split",
      .summary = "cut files into chunks of whole records",
      .operands = "[FILE...]",
      .details =
          "Prints one line, {\"file\":…,\"offset\":…,\"length\":…}, for each chunk. Any filter "
          "reads "
          "a chunk with --range OFFSET+LENGTH, or such lines with --files-from. For a compressed "
          "file the offsets count its decompressed bytes.",
      .examples = {{"ranges, with nothing copied", "rp-split --chunk-size 64M events.jsonl"},
                   {"four files", "rp-split --parts 4 --dir chunks events.jsonl"}},
      .options =
          {{"chunk-size", 0, Arity::kOne, "SIZE", "cut about every SIZE bytes (default 64M)"},
           {"parts", 0, Arity::kOne, "N", "cut into N chunks of about equal size"},
           {"dir", 0, Arity::kOne, "D", "write the chunks as files D/000001.ext, …"},
           {"names", 0, Arity::kOne, "PATTERN",
            "name the files so, with {n} for the number; with --parts, {last} is 1 on the last"}},
  };
  return rp::run_filter(command, argc, argv, [](rp::Filter& filter) {
    if (filter.options.has("dir")) {
      filter.list(rp::write_chunks(filter.reader(), filter.options));
    } else {
      rp::print_ranges(filter.reader(), filter.options, filter.output());
    }
  });
}
