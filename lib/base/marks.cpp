// Highway compiles the kernels in this file once for each instruction set.
#include "base/marks.h"

#include <algorithm>
#include <array>

#define HWY_WANT_AVX3_DL  // AVX-512 as of Ice Lake and Zen 4. Earlier ones get AVX2.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/marks.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// 64 bytes of a text, of which those in `live` count.
struct Stripe {
  using Tag = hn::CappedTag<uint8_t, 64>;
  const char* at;
  uint64_t live;

  static HWY_INLINE Stripe of(std::string_view text, size_t offset) {
    const size_t left = text.size() - offset;
    return {text.data() + offset, left >= 64 ? ~uint64_t{0} : (uint64_t{1} << left) - 1};
  }

  HWY_INLINE auto load(size_t lane) const {
    return hn::LoadU(Tag(), reinterpret_cast<const uint8_t*>(at) + lane);
  }
  template <class Test>
  HWY_INLINE uint64_t where(const Test& test) const {
    const Tag tag;
    uint64_t bits = 0;
    for (size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
      uint64_t part = 0;
      hn::StoreMaskBits(tag, test(load(lane)), reinterpret_cast<uint8_t*>(&part));
      bits |= part << lane;
    }
    return bits & live;
  }
  HWY_INLINE uint64_t equal(char byte) const {
    return where([byte](auto bytes) HWY_ATTR { return hn::Eq(bytes, hn::Set(Tag(), byte)); });
  }
  // The bytes that are any of `set`. Joining before leaving the vector unit is faster.
  template <class... Rest>
  HWY_INLINE uint64_t any_of(char first, Rest... rest) const {
    return where([=](auto bytes) HWY_ATTR {
      auto found = hn::Eq(bytes, hn::Set(Tag(), first));
      ((found = hn::Or(found, hn::Eq(bytes, hn::Set(Tag(), rest)))), ...);
      return found;
    });
  }
  // The bytes that are `byte` in the bits of `mask`.
  HWY_INLINE uint64_t equal(uint8_t mask, uint8_t byte) const {
    return where([=](auto bytes) HWY_ATTR {
      return hn::Eq(hn::And(bytes, hn::Set(Tag(), mask)), hn::Set(Tag(), byte));
    });
  }
};

// Writes the offsets of the set bits. It writes kUsual at a time, needed or not, because a loop
// that ends at the true count is mispredicted once a stripe.
template <int kUsual>
HWY_INLINE uint32_t* list_bits(uint64_t bits, size_t base, uint32_t* to) {
  uint32_t* end = to + std::popcount(bits);
#if HWY_TARGET == HWY_AVX3_DL
  if constexpr (kUsual > 2) {  // AVX-512 packs the places of all the bits in one instruction.
    // On AMD cores, the form that zeroes the rest waits for the last value of its target.
    const __m512i all = hn::Iota(Stripe::Tag(), 0).raw;
    __m512i places = _mm512_mask_compress_epi8(all, bits, all);
    do {
      const __m512i sixteen =
          _mm512_maskz_cvtepu8_epi32(0xffff, _mm512_maskz_extracti32x4_epi32(0xf, places, 0));
      _mm512_storeu_si512(to, _mm512_add_epi32(sixteen, _mm512_set1_epi32(static_cast<int>(base))));
      places = _mm512_maskz_alignr_epi32(0xffff, places, places, 4);
      to += 16;
    } while (HWY_UNLIKELY(to < end));
    return end;
  }
#endif
  do {
#pragma GCC unroll 12
    for (int i = 0; i < kUsual; ++i) {
      // The top bit spares a branch for when no bit is left.
      uint32_t offset = base + __builtin_ctzll(bits | uint64_t{1} << 63);
      asm("" : "+r"(offset));  // Gathering these into a vector is slower than storing each.
      *to++ = offset;
      bits &= bits - 1;
    }
  } while (HWY_UNLIKELY(bits != 0));
  return end;
}

// Calls visit(stripe, index) on each 64 bytes, and lists the bits that it returns: about kUsual.
template <int kUsual, class Visit>
HWY_INLINE TextTraits for_each_stripe(std::string_view text, Offsets& list, Visit visit) {
  constexpr size_t kSpan = 16384;  // Room for offsets is made for this many bytes at a time.
  Buffer& out = list.storage();
  out.clear();
  const Stripe::Tag tag;
  auto all_bits = hn::Zero(tag);  // Of the whole stripes.
  uint64_t last_high = 0;
  for (size_t start = 0; start < text.size(); start += kSpan) {
    auto* to = reinterpret_cast<uint32_t*>(out.room((kSpan + 64) * sizeof(uint32_t)));
    const size_t stop = std::min(text.size(), start + kSpan);
    size_t at = start;
    for (; at + 64 <= stop; at += 64) {
      const Stripe stripe{text.data() + at, ~uint64_t{0}};
      for (size_t lane = 0; lane < 64; lane += hn::Lanes(tag))
        all_bits = hn::Or(all_bits, stripe.load(lane));
      to = list_bits<kUsual>(visit(stripe, at), at, to);
    }
    if (at < stop) {
      const Stripe last = Stripe::of(text, at);
      last_high = last.equal(0x80, 0x80);
      to = list_bits<kUsual>(visit(last, at), at, to);
    }
    out.grow_to(reinterpret_cast<char*>(to));
  }
  return {last_high == 0 && hn::AllFalse(tag, hn::TestBit(all_bits, hn::Set(tag, 0x80)))};
}

[[gnu::flatten]] TextTraits find_bytes(std::string_view text, std::string_view bytes,
                                       Offsets& found) {
  if (bytes.size() == 1) {
    return for_each_stripe<2>(text, found,
                              [byte = bytes[0]](Stripe stripe, size_t /*at*/)
                                  HWY_ATTR { return stripe.equal(byte); });
  }
  std::array<char, 4> set{};
  for (size_t i = 0; i < set.size(); ++i) set[i] = bytes[i % bytes.size()];
  return for_each_stripe<8>(text, found, [set](Stripe stripe, size_t /*at*/) HWY_ATTR {
    return stripe.any_of(set[0], set[1], set[2], set[3]);
  });
}

// Bit i of the result is the parity of bits 0 to i.
HWY_INLINE uint64_t running_parity(uint64_t bits) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#else
  const hn::Full128<uint64_t> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, bits), hn::Set(tag, ~uint64_t{0})));
#endif
}

// The bytes that a backslash escapes. `carry` is 1 if the first byte is escaped from before.
HWY_INLINE uint64_t escaped_bytes(uint64_t backslashes, uint64_t& carry) {
  uint64_t escaped = carry;
  carry = 0;
  for (backslashes &= ~escaped; backslashes != 0;) {
    const uint64_t first = backslashes & -backslashes;
    escaped |= first << 1;
    carry = first >> 63;
    backslashes &= ~(first | first << 1);
  }
  return escaped;
}

[[gnu::flatten]] JsonTraits mark_json(std::string_view text, std::string_view key_ends,
                                      Offsets& events, uint64_t* string_stops) {
  std::array<char, 4> ends{};
  for (size_t i = 0; i < ends.size() && !key_ends.empty(); ++i) {
    ends[i] = key_ends[i % key_ends.size()];
  }
  const uint64_t any_key = key_ends.empty() ? 0 : ~uint64_t{0};
  const uint64_t every_key = key_ends.size() > ends.size() ? ~uint64_t{0} : 0;
  uint64_t in_string = 0;  // The next four carry over from one stripe to the next.
  uint64_t escape = 0;
  uint64_t last_quotes = 0;
  uint64_t last_ends = 0;
  bool any_backslash = false;
  const TextTraits traits =
      for_each_stripe<6>(text, events, [&](Stripe stripe, size_t at) HWY_ATTR {
        uint64_t quotes = stripe.equal('"');
        const uint64_t backslashes = stripe.equal('\\');
        const uint64_t feeds = stripe.equal('\n');
        const uint64_t stops = quotes | backslashes | stripe.equal(0xe0, 0);
        uint64_t wanted_ends = stripe.any_of(ends[0], ends[1], ends[2], ends[3]) | every_key;
        if (HWY_UNLIKELY((backslashes | escape) != 0)) {
          any_backslash = true;
          quotes &= ~escaped_bytes(backslashes, escape);
          wanted_ends = ~uint64_t{0};  // An escape can spell any last character of a key.
        }
        uint64_t inside = running_parity(quotes) ^ in_string;
        for (uint64_t open = inside & feeds; HWY_UNLIKELY(open != 0); open = inside & feeds) {
          inside ^= -(open & -open);
        }
        in_string = -(inside >> 63);
        // An escape of six bytes may have started in the last stripe.
        wanted_ends |= last_ends == ~uint64_t{0} ? 0x1f : 0;
        const uint64_t after_quote = quotes << 1 | last_quotes >> 63;
        const uint64_t after_end = wanted_ends << 2 | last_ends >> 62;
        last_quotes = quotes;
        last_ends = wanted_ends;
        const uint64_t colons = stripe.equal(':') & (after_end | ~after_quote) & any_key;
        const uint64_t brackets = stripe.where([](auto bytes) HWY_ATTR {
          const Stripe::Tag tag;  // [ ] { } less '[' are 0 in all bits but those of 2 and 32.
          return hn::Eq(hn::And(hn::Sub(bytes, hn::Set(tag, '[')), hn::Set(tag, 0xdd)),
                        hn::Zero(tag));
        });
        string_stops[at / 64] = stops;
        return ((brackets | colons) & ~inside) | feeds;
      });
  return {traits, any_backslash};
}

TextTraits mark_invisible(std::string_view text, Offsets& line_feeds, uint64_t* invisible) {
  return for_each_stripe<2>(text, line_feeds, [=](Stripe stripe, size_t at) HWY_ATTR {
    const uint64_t feeds = stripe.equal('\n');
    invisible[at / 64] =
        stripe.equal(0xe0, 0) | stripe.equal(0x80, 0x80) | stripe.equal(' ') | stripe.equal(0x7f);
    return feeds;
  });
}

// Follows the quotes of a table from stripe to stripe.
struct TableScanner {
  char delimiter;
  uint64_t cell_ends = 0;  // These two are about the last stripe.
  uint64_t row_ends = 0;
  uint64_t in_quotes = 0;  // These three carry over to the next.
  uint64_t after_edge = 1;
  uint64_t after_closing = 0;
  uint64_t strays = 0;  // These two gather over all.
  uint64_t quoted_line_ends = 0;

  HWY_INLINE void scan(Stripe stripe) {
    const uint64_t quotes = stripe.equal('"');
    const uint64_t line_ends = stripe.equal('\n') | stripe.equal('\r');
    const uint64_t separators = stripe.equal(delimiter) | line_ends;
    const uint64_t edges = separators | quotes;
    const uint64_t inside = running_parity(quotes) ^ in_quotes;
    const uint64_t closing = quotes & ~inside;
    strays |= quotes & inside & ~(edges << 1 | after_edge);
    strays |= (closing << 1 | after_closing) & ~edges & stripe.live;
    quoted_line_ends |= line_ends & inside;
    in_quotes = -(inside >> 63);
    after_edge = edges >> 63;
    after_closing = closing >> 63;
    cell_ends = separators & ~inside;
    row_ends = line_ends & ~inside;
  }
};

TableTraits mark_cells(std::string_view text, char delimiter, Offsets& cell_ends,
                       Offsets& row_ends) {
  Buffer& rows = row_ends.storage();
  rows.clear();
  auto* row = reinterpret_cast<uint32_t*>(rows.room((text.size() + 64) * sizeof(uint32_t)));
  TableScanner scanner{delimiter};
  const TextTraits traits =
      for_each_stripe<12>(text, cell_ends, [&](Stripe stripe, size_t at) HWY_ATTR {
        scanner.scan(stripe);
        row = list_bits<2>(scanner.row_ends, at, row);
        return scanner.cell_ends;
      });
  rows.grow_to(reinterpret_cast<char*>(row));
  return {traits, (scanner.strays | scanner.in_quotes) != 0, scanner.quoted_line_ends != 0};
}

RowsEnd last_row_end(std::string_view text, char delimiter) {
  TableScanner scanner{delimiter};
  size_t size = 0;
  for (size_t at = 0; at < text.size(); at += 64) {
    scanner.scan(Stripe::of(text, at));
    size = scanner.row_ends != 0 ? at + std::bit_width(scanner.row_ends) : size;
  }
  return {size, scanner.strays != 0};
}

}  // namespace rp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

// Highway's own dispatch is in libhwy.so, which in version 1.0 spends 3 ms calibrating a timer when
// it loads: longer than many jobs take.
// The compiler's own test would ask the processor again, which is slow in a virtual machine.
#if HWY_ARCH_X86_64
#define _Bool bool  // As this header spells it.
#include <sys/platform/x86.h>
#define RP_BEST(kernel)                                                                   \
  (CPU_FEATURE_ACTIVE(AVX512_VBMI2) && CPU_FEATURE_ACTIVE(VPCLMULQDQ) ? N_AVX3_DL::kernel \
   : CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI2)             ? N_AVX2::kernel    \
                                                                      : HWY_STATIC_DISPATCH(kernel))
#else
#define RP_BEST(kernel) HWY_STATIC_DISPATCH(kernel)
#endif

namespace rp {

TextTraits find_bytes(std::string_view text, std::string_view bytes, Offsets& found) {
  return RP_BEST(find_bytes)(text, bytes, found);
}

JsonTraits mark_json(std::string_view text, std::string_view key_ends, Offsets& events,
                     Marks& string_stops) {
  const JsonTraits traits =
      RP_BEST(mark_json)(text, key_ends, events, string_stops.prepare(text.size()));
  string_stops.seal(text.size());
  return traits;
}

TextTraits mark_invisible(std::string_view text, Offsets& line_feeds, Marks& invisible) {
  const TextTraits traits =
      RP_BEST(mark_invisible)(text, line_feeds, invisible.prepare(text.size()));
  invisible.seal(text.size());
  return traits;
}

TableTraits mark_cells(std::string_view text, char delimiter, Offsets& cell_ends,
                       Offsets& row_ends) {
  return RP_BEST(mark_cells)(text, delimiter, cell_ends, row_ends);
}

RowsEnd last_row_end(std::string_view text, char delimiter) {
  return RP_BEST(last_row_end)(text, delimiter);
}

}  // namespace rp
#endif
