// The adapter for IEEE 1516-2000, by SISO's dynamic link compatible API.
#include <RTI/RTI1516.h>

#include <RTI/NullFederateAmbassador.h>
#include <iterator>
#include <sstream>

namespace hla = rti1516;
#include "ieee1516.hpp"

namespace theatrum {
namespace {

struct Federate : Ieee1516 {
  using Regions = const hla::RegionHandleSet &;

  static std::unique_ptr<hla::RTIambassador> ambassador(const std::string &settings) {
    std::wistringstream words(wide(settings));
    std::vector<std::wstring> arguments(std::istream_iterator<std::wstring, wchar_t>{words}, {});
    return std::unique_ptr<hla::RTIambassador>(
        hla::RTIambassadorFactory().createRTIambassador(arguments).release());
  }

  void join(const std::string &address, const std::string &name, const std::string &federate,
            const Names &fom) {
    federation = wide(IS_OPENRTI ? openrti_federation(address, name) : name);
    watchdog.watch(narrow(federation));
    rti = ambassador(IS_OPENRTI ? "" : address);
    create_and_join<hla::FederationExecutionAlreadyExists, hla::FederationExecutionDoesNotExist>(
        [&] { rti->createFederationExecution(federation, wide(fom.at(0))); },
        [&] { rti->joinFederationExecution(wide(federate), federation, *this); });
  }

  void evoke() {
    watchdog.check<hla::FederatesCurrentlyJoined>([](auto &server, auto &name) {
      ambassador("")->destroyFederationExecution(wide(server + "/" + name));
    });
    Ieee1516::evoke();
  }

  // Times, orders and regions mean nothing here, but each way of sending has its own callback.
#define THEATRUM_HEAR(...)                                                                             \
  void reflectAttributeValues(Object object, Attributes values, Tag tag, __VA_ARGS__) noexcept override { \
    reflect(object, values, tag);                                                                      \
  }                                                                                                    \
  void receiveInteraction(Interaction of, Parameters values, Tag tag, __VA_ARGS__) noexcept override { \
    receive(of, values, tag);                                                                          \
  }
  THEATRUM_HEAR(Order, Transport)
  THEATRUM_HEAR(Order, Transport, Regions)
  THEATRUM_HEAR(Order, Transport, Time, Order)
  THEATRUM_HEAR(Order, Transport, Time, Order, Regions)
  THEATRUM_HEAR(Order, Transport, Time, Order, Retraction)
  THEATRUM_HEAR(Order, Transport, Time, Order, Retraction, Regions)

  void removeObjectInstance(Object object, Tag, Order) noexcept override { books.note_removal(object); }

  void removeObjectInstance(Object object, Tag, Order, Time, Order) noexcept override {
    books.note_removal(object);
  }

  void removeObjectInstance(Object object, Tag, Order, Time, Order, Retraction) noexcept override {
    books.note_removal(object);
  }
};

} // namespace
} // namespace theatrum

const TheatrumHlaAdapter *theatrum_hla_adapter(void) {
  return theatrum::Interface<theatrum::Federate>::table(THEATRUM_HLA_1516);
}
