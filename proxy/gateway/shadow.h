// The shadow policy. It judges a call's own records as a replay would, once the call's answer is settled, so it can
// change nothing.
#pragma once

#include "proxy/audit/record.h"
#include "proxy/gateway/parts.h"

namespace sluice::proxy {

// Does nothing if there is no shadow policy.
void keep_for_shadow(const Call& call, const Record& record);

// Records and counts the first step of the call that the shadow policy would have treated otherwise.
Task<> judge_in_shadow(Gateway::Parts& parts, const Call& call);

}  // namespace sluice::proxy
