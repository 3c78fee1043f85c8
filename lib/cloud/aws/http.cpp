#include "cloud/aws/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <mutex>

namespace rp::cloud {
namespace {

constexpr long kConnectSeconds = 15;
constexpr long kSilentSeconds = 60;
constexpr long kBufferSize = 256 * kKiB;

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

// Idle handles, each with its open connection.
class Pool {
 public:
  Pool() { curl_global_init(CURL_GLOBAL_DEFAULT); }

  Handle take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }
  void give_back(Handle handle) {
    curl_easy_reset(handle.get());
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
  }

 private:
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

// The state that libcurl's callbacks share. Exceptions must not pass through libcurl.
struct Exchange {
  const HttpRequest& request;
  CURL* handle;
  SourcePtr unsent;
  HttpResponse response;
  uint64_t received = 0;
  std::exception_ptr failure;
};

size_t on_send(char* to, size_t /*one*/, size_t size, Exchange* exchange) {
  try {
    if (!exchange->unsent) exchange->unsent = exchange->request.body.open();
    return exchange->unsent->read(to, size);
  } catch (...) {
    exchange->failure = std::current_exception();
    return CURL_READFUNC_ABORT;
  }
}

size_t on_receive(const char* bytes, size_t /*one*/, size_t size, Exchange* exchange) {
  try {
    curl_easy_getinfo(exchange->handle, CURLINFO_RESPONSE_CODE, &exchange->response.status);
    if (exchange->request.receiver && exchange->response.ok()) {
      exchange->request.receiver({bytes, size}, exchange->received);
    } else {
      exchange->response.body.append(bytes, size);
    }
    exchange->received += size;
    return size;
  } catch (...) {
    exchange->failure = std::current_exception();
    return 0;
  }
}

size_t on_header(const char* bytes, size_t /*one*/, size_t size, Headers* headers) {
  const std::string_view line(bytes, size);
  if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
    (*headers)[ascii_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return size;
}

void configure(Exchange& exchange) {
  const HttpRequest& request = exchange.request;
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(exchange.handle, option, value);
  };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_USERAGENT, "ripplemake/" RP_VERSION);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, request.patient ? 0L : 1L);
  set(CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
  set(CURLOPT_BUFFERSIZE, kBufferSize);
  set(CURLOPT_UPLOAD_BUFFERSIZE, kBufferSize);
  if (!request.ca_bundle.empty()) set(CURLOPT_CAINFO, request.ca_bundle.c_str());
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, &exchange.response.headers);
  set(CURLOPT_WRITEFUNCTION, on_receive);
  set(CURLOPT_WRITEDATA, &exchange);
  if (request.method == "HEAD") set(CURLOPT_NOBODY, 1L);
  if (request.method == "PUT" || request.method == "POST") {
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(request.body.size));
    set(CURLOPT_READFUNCTION, on_send);
    set(CURLOPT_READDATA, &exchange);
  }
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
}

}  // namespace

Body Body::of(std::string_view bytes) {
  return {bytes.size(), [bytes] { return prefixed_source(Buffer(bytes), nullptr); }};
}

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse send_request(const HttpRequest& request) {
  static Pool pool;
  Handle handle = pool.take();
  Exchange exchange{request, handle.get()};
  configure(exchange);
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> lines(nullptr, curl_slist_free_all);
  const auto add = [&](const std::string& line) {
    lines.reset(curl_slist_append(lines.release(), line.c_str()));
  };
  for (const auto& [name, value] : request.headers) add(cat(name, ": ", value));
  if (request.body.size < kMiB) add("Expect:");  // Asking first would cost more than sending.
  curl_easy_setopt(handle.get(), CURLOPT_HTTPHEADER, lines.get());
  char detail[CURL_ERROR_SIZE] = "";
  curl_easy_setopt(handle.get(), CURLOPT_ERRORBUFFER, detail);

  const CURLcode code = curl_easy_perform(handle.get());
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &exchange.response.status);
  pool.give_back(std::move(handle));
  if (exchange.failure) std::rethrow_exception(exchange.failure);
  const std::string reason = *detail != '\0' ? detail : curl_easy_strerror(code);
  switch (code) {
    case CURLE_OK:
      return std::move(exchange.response);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      throw Error("cannot trust the server: ", reason, "; AWS_CA_BUNDLE names the authorities");
    case CURLE_URL_MALFORMAT:
      throw Error("the endpoint is no valid URL: ", reason);
    default:
      throw NetworkError(reason);
  }
}

std::string url_encode(std::string_view text) {
  if (text.empty()) return "";
  return CurlText(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free)
      .get();
}

std::string url_encode_path(std::string_view path) {
  Strings steps = split(path, '/');
  for (std::string& step : steps) step = url_encode(step);
  return join(steps, "/");
}

std::string encode_query(const Query& query) {
  Strings pairs;
  for (const auto& [name, value] : query) pairs.push_back(cat(name, '=', url_encode(value)));
  return join(pairs, "&");
}

std::string form_decode(std::string text) {
  std::replace(text.begin(), text.end(), '+', ' ');
  int size = 0;
  const CurlText bytes(curl_easy_unescape(nullptr, text.c_str(), 0, &size), curl_free);
  return {bytes.get(), static_cast<size_t>(size)};
}

}  // namespace rp::cloud
