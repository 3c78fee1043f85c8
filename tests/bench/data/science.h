// Sequences, spectra and alignments.
#pragma once

#include "words.h"

namespace bench {

// 150 letters of a four-letter alphabet, 30 from each roll.
inline void read_line(Dice& dice, std::string_view alphabet, Text& out) {
  for (int roll = 0; roll < 5; ++roll) {
    const uint64_t bits = dice.below(uint64_t{1} << 60);
    for (int shift = 0; shift < 60; shift += 2) out.bytes += alphabet[(bits >> shift) & 3];
  }
  out << "\n";
}

// Some quality lines start with @, as real ones do.
inline void sequencing_read(Dice& dice, uint64_t index, Text& out) {
  out << "@RUN7:" << 1 + dice.below(4) << ":" << index << ":" << dice.below(30000)
      << " 1:N:0:ACGTTGCA\n";
  read_line(dice, "ACGT", out);
  out << "+\n";
  read_line(dice, "FI:@", out);
}

inline void protein(Dice& dice, uint64_t index, Text& out) {
  out << ">tr|P" << Padded{index, 9} << "| " << dice.pick(kWords) << " protein\n";
  for (uint64_t lines = 1 + dice.below(10); lines > 0; --lines) {
    for (int roll = 0; roll < 4; ++roll) {
      const uint64_t bits = dice.below(uint64_t{1} << 60);
      for (int shift = 0; shift < 60; shift += 4)
        out.bytes += "ACDEFGHIKLMNPQRS"[(bits >> shift) & 15];
    }
    out << "\n";
  }
}

constexpr std::string_view kMzmlHeader = R"(<?xml version="1.0" encoding="utf-8"?>
<mzML xmlns="http://psi.hupo.org/ms/mzml" version="1.1.0">
<run id="run">
<spectrumList count="0">
)";
constexpr std::string_view kMzmlFooter = "</spectrumList>\n</run>\n</mzML>\n";

inline Text& parameter(std::string_view accession, std::string_view name, Text& out) {
  return out << R"(  <cvParam cvRef="MS" accession="MS:)" << accession << R"(" name=")" << name
             << R"(" value=")";
}

// The peaks are letters of the right length, as nothing decodes them.
inline void spectrum(Dice& dice, uint64_t index, Text& out) {
  const uint64_t peaks = 3 * (10 + dice.below(100));
  out << R"(<spectrum index=")" << index << R"(" id="scan=)" << index + 1
      << R"(" defaultArrayLength=")" << peaks << "\">\n";
  parameter("1000511", "ms level", out) << (dice.one_in(6) ? "1" : "2") << "\"/>\n";
  parameter("1000504", "base peak m/z", out) << 300 + dice.below(1500) << ".25\"/>\n";
  parameter("1000285", "total ion current", out) << dice.below(90'000'000) << "\"/>\n";
  out << "  <binaryDataArrayList count=\"2\">\n";
  for (const auto& [accession, name] :
       {std::pair{"1000514", "m/z array"}, {"1000515", "intensity array"}}) {
    out << "  <binaryDataArray encodedLength=\"" << peaks / 3 * 32 << "\">\n";
    parameter("1000523", "64-bit float", out) << "\"/>\n";
    parameter("1000576", "no compression", out) << "\"/>\n";
    parameter(accession, name, out) << "\"/>\n  <binary>";
    out.bytes.append(peaks / 3 * 32, static_cast<char>('A' + dice.below(26)));
    out << "</binary>\n  </binaryDataArray>\n";
  }
  out << "  </binaryDataArrayList>\n</spectrum>\n";
}

inline void alignment(Dice& dice, uint64_t index, Text& out) {
  out << "target_name: chr" << 1 + dice.below(22) << "\nquery_name: read" << index
      << "\noptimal_alignment_score: " << dice.below(300)
      << "\tsuboptimal_alignment_score: " << dice.below(30)
      << "\tstrand: +\ttarget_end: " << dice.below(200'000'000)
      << "\tquery_end: " << dice.below(150) << "\n\n";
}

}  // namespace bench
