// The ways in which OpenRTI differs. `theatrum hla adapter` defines THEATRUM_OPENRTI when it finds that.
#pragma once

#include <chrono>

#include "adapter.hpp"

namespace theatrum {

#ifdef THEATRUM_OPENRTI
constexpr bool IS_OPENRTI = true;
#else
constexpr bool IS_OPENRTI = false;
#endif

// With no address it would start a private RTI in this process, where nobody could join us.
inline std::string openrti_url(const std::string &address) {
  if (address.find("://") != std::string::npos) return address;
  return "rti://" + (address.empty() ? "127.0.0.1" : address);
}

// Its two older APIs take the server's address in the federation's name.
inline std::string openrti_federation(const std::string &address, const std::string &name) {
  return name.find("://") != std::string::npos ? name : openrti_url(address) + "/" + name;
}

// When its server goes, OpenRTI carries on alone and says nothing. So a second ambassador asks the
// server now and then to destroy our federation, which is refused for as long as we are in it.
class Watchdog {
  using Clock = std::chrono::steady_clock;

  std::string server, name;
  Clock::time_point due;

public:
  // Takes what `openrti_federation` gives. Another path in the URL makes another connection.
  void watch(const std::string &federation) {
    if (!IS_OPENRTI || federation.compare(0, 6, "rti://") != 0) return;
    server = federation.substr(0, federation.find('/', 6)) + "/watchdog";
    name = federation.substr(federation.rfind('/') + 1);
  }

  // `destroy` is given the server's URL and the federation's name.
  template <class Refusal, class Destroy> void check(Destroy destroy) {
    if (server.empty() || Clock::now() < due) return;
    try {
      destroy(server, name);
    } catch (const Refusal &) {
      due = Clock::now() + std::chrono::seconds(2);
      return;
    } catch (...) {
    }
    throw Failure{THEATRUM_HLA_NO_CONNECTION, "its server has stopped"};
  }
};

} // namespace theatrum
