#include "cloud/lambda/triggers.h"

#include "cloud/aws/crypto.h"
#include "cloud/aws/xml.h"
#include "cloud/mirror/run_keys.h"

namespace rp::cloud {
namespace {

constexpr const char* kTrigger = "CloudFunctionConfiguration";

// Filters are matched against keys as events spell them.
void add_rule(pugi::xml_node filter, const char* name, std::string_view text) {
  Strings words = split(text, ' ');
  for (std::string& word : words) word = url_encode_path(word);
  const pugi::xml_node rule = filter.append_child("FilterRule");
  add_text(rule, "Name", name);
  add_text(rule, "Value", join(words, "+"));
}

}  // namespace

void set_triggers(const Console& console, const Deployment& deployment,
                  const std::map<std::string, std::string>& functions) {
  Call call = console.bucket.bucket_call("GET", {{"notification", ""}});
  const auto old = console.s3("GetBucketNotification", call);
  pugi::xml_document document = parse_xml(old ? old->body : "", "NotificationConfiguration");
  pugi::xml_node root = document.first_child();
  for (const pugi::xpath_node& trigger : root.select_nodes(kTrigger)) {
    if (std::string_view(trigger.node().child_value("Id")).starts_with(deployment.id() + '-')) {
      root.remove_child(trigger.node());
    }
  }
  for (const auto& [name, arn] : functions) {
    pugi::xml_node trigger = root.append_child(kTrigger);
    add_text(trigger, "Id", name);
    add_text(trigger, "CloudFunction", arn);
    add_text(trigger, "Event", "s3:ObjectCreated:*");
    const pugi::xml_node filter = trigger.append_child("Filter").append_child("S3Key");
    add_rule(filter, "prefix", cat(deployment.place.prefix, kRunsPrefix));
    add_rule(filter, "suffix", '.' + name);
  }
  const std::string text = xml_text(document);
  call.method = "PUT";
  call.text = text;
  call.headers["content-md5"] = base64(md5(text));
  when_allowed("Unable to validate", [&] { console.s3("PutBucketNotification", call); });
}

}  // namespace rp::cloud
