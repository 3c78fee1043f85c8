#include "io/compression.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "base/error.h"

namespace rp {
namespace {

constexpr size_t kStep = 128 * kKiB;

uint8_t* as_bytes(const char* at) { return reinterpret_cast<uint8_t*>(const_cast<char*>(at)); }

bool zstd_failed(size_t status) {
  if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  return ZSTD_isError(status) != 0;
}

// Feeds compressed bytes to a decoder, and notices a stream that ends inside a member.
class Decompressor : public Source {
 public:
  Decompressor(SourcePtr source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  size_t read(char* to, size_t size) final {
    while (true) {
      const size_t made = inside_ || !unread_.empty() ? decode(unread_, to, size, inside_) : 0;
      if (made > 0) return made;
      if (!unread_.empty()) continue;
      input_.clear();
      if (source_->read_into(input_, kStep) == 0) {
        if (inside_) throw Error(name_, ": the compressed data is cut short");
        return 0;
      }
      unread_ = input_.view();
    }
  }

 protected:
  // Consumes some of `input` and returns the bytes made. `inside` tells whether a member is open.
  virtual size_t decode(std::string_view& input, char* to, size_t size, bool& inside) = 0;
  [[noreturn]] void corrupt(std::string_view why) const {
    throw Error(name_, ": the compressed data is corrupt (", why, ")");
  }

 private:
  SourcePtr source_;
  std::string name_;
  Buffer input_;
  std::string_view unread_;
  bool inside_ = false;
};

class GzipSource final : public Decompressor {
 public:
  using Decompressor::Decompressor;

 private:
  size_t decode(std::string_view& input, char* to, size_t size, bool& inside) override {
    if (!inside) {
      // Tape archivers pad the last member with zeros, which gzip itself accepts.
      if (started_) input.remove_prefix(std::min(input.size(), input.find_first_not_of('\0')));
      if (input.empty()) return 0;
      if (input[0] != '\x1f') corrupt("not in gzip format");
      isal_inflate_init(&state_);
      isal_gzip_header_init(&header_);
      started_ = inside = in_header_ = true;
    }
    state_.next_in = as_bytes(input.data());
    state_.avail_in = input.size();
    state_.next_out = as_bytes(to);
    state_.avail_out = size = std::min(size, kGiB);
    if (in_header_) {
      const int status = isal_read_gzip_header(&state_, &header_);
      if (status < 0) corrupt("not in gzip format");
      in_header_ = status != ISAL_DECOMP_OK;
      if (!in_header_) state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    } else {
      const int status = isal_inflate(&state_);
      if (status < 0) corrupt(status == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "bad block");
      inside = state_.block_state != ISAL_BLOCK_FINISH;
    }
    input.remove_prefix(input.size() - state_.avail_in);
    return size - state_.avail_out;
  }

  inflate_state state_;
  isal_gzip_header header_;
  bool started_ = false;
  bool in_header_ = false;
};

class ZstdSource final : public Decompressor {
 public:
  ZstdSource(SourcePtr source, std::string name)
      : Decompressor(std::move(source), std::move(name)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, 31);  // Allows `zstd --long=31`.
  }

 private:
  size_t decode(std::string_view& input, char* to, size_t size, bool& inside) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{to, size, 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    if (zstd_failed(status)) corrupt(ZSTD_getErrorName(status));
    input.remove_prefix(in.pos);
    inside = status != 0;
    return out.pos;
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class GzipCompressor final : public Compressor {
 public:
  GzipCompressor() {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 3;  // At levels 1 and 2, the bytes depend on the address of the stream.
    stream_.level_buf = as_bytes(tables_.get());
    stream_.level_buf_size = ISAL_DEF_LVL3_DEFAULT;
  }

  void write(std::string_view bytes, bool last, const Sink& sink) override {
    stream_.next_in = as_bytes(bytes.data());
    stream_.avail_in = bytes.size();
    stream_.end_of_stream = last ? 1 : 0;
    do {
      stream_.next_out = as_bytes(out_.get());
      stream_.avail_out = kStep;
      if (isal_deflate(&stream_) != COMP_OK) throw Error("gzip compression failed");
      sink({out_.get(), kStep - stream_.avail_out});
    } while (last ? stream_.internal_state.state != ZSTATE_END : stream_.avail_in > 0);
  }

 private:
  isal_zstream stream_;
  Bytes tables_ = allocate_bytes(ISAL_DEF_LVL3_DEFAULT);
  Bytes out_ = allocate_bytes(kStep);
};

class ZstdCompressor final : public Compressor {
 public:
  ZstdCompressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void write(std::string_view bytes, bool last, const Sink& sink) override {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    size_t left = 0;
    do {
      ZSTD_outBuffer out{out_.get(), kStep, 0};
      left = ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
      if (zstd_failed(left)) throw Error("zstd: ", ZSTD_getErrorName(left));
      sink({out_.get(), out.pos});
    } while (last ? left > 0 : in.pos < in.size);
  }

 private:
  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  Bytes out_ = allocate_bytes(kStep);
};

}  // namespace

Compression compression_named(std::string_view name) {
  const std::string ending = ascii_lower(name.substr(std::min(name.rfind('.'), name.size())));
  if (ending == ".gz") return Compression::kGzip;
  return ending == ".zst" ? Compression::kZstd : Compression::kNone;
}

Compression compression_of(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return Compression::kGzip;
  // pzstd starts with a skippable frame.
  const bool zstd = start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("P*M\x18");
  return zstd ? Compression::kZstd : Compression::kNone;
}

std::string_view without_compression_extension(std::string_view name) {
  return compression_named(name) == Compression::kNone ? name : name.substr(0, name.rfind('.'));
}

SourcePtr decompress(SourcePtr source, Compression compression, const std::string& name) {
  if (compression == Compression::kGzip)
    return std::make_unique<GzipSource>(std::move(source), name);
  if (compression == Compression::kZstd)
    return std::make_unique<ZstdSource>(std::move(source), name);
  return source;
}

std::unique_ptr<Compressor> make_compressor(Compression compression) {
  if (compression == Compression::kGzip) return std::make_unique<GzipCompressor>();
  if (compression == Compression::kZstd) return std::make_unique<ZstdCompressor>();
  return nullptr;
}

}  // namespace rp
