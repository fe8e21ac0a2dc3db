// From what a caller presents to who it is, under one version of the settings. Safe to call from any thread.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>

#include "proxy/identity/identity.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/task.h"

namespace sluice::proxy {

class KeySource;
struct Settings;

class Identifier {
 public:
  // It takes over the providers' keys from `previous`, which may be null, so a reload needs no provider to be up.
  Identifier(std::shared_ptr<const Settings> settings, const Identifier* previous);

  // A token decides if there is one, even if it is bad and the certificate is good.
  Task<Identified> identify(std::optional<std::string_view> authorization,
                            std::span<const std::string> certificate_names) const;

 private:
  Identified by_certificate(std::span<const std::string> names) const;
  Task<Identified> by_jwt(std::string token, std::string digest) const;
  std::shared_ptr<const policy::Access> recall(const std::string& digest) const;
  void remember(std::string digest, TokenGrant grant) const;

  std::shared_ptr<const Settings> settings_;
  const IdentitySettings& identity_;
  std::vector<std::shared_ptr<KeySource>> keys_;  // One for each provider.

  // JWTs that passed lately, by digest: checking a signature costs about as much as a whole small call.
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, TokenGrant> passed_;
};

}  // namespace sluice::proxy
