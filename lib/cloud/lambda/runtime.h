// The process inside a function. It takes events from Lambda's Runtime API until it is ended.
#pragma once

namespace rp::cloud {

[[noreturn]] void serve_lambda();

}  // namespace rp::cloud
