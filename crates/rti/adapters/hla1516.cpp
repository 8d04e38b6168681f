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

  void join(const std::string &address, const std::string &name, const std::string &federate,
            const Names &fom) {
    std::vector<std::wstring> arguments;
#ifdef THEATRUM_OPENRTI
    federation = wide(openrti_federation(address, name));
#else
    federation = wide(name);
    std::wistringstream words(wide(address));
    arguments.assign(std::istream_iterator<std::wstring, wchar_t>(words), {});
#endif
    rti.reset(hla::RTIambassadorFactory().createRTIambassador(arguments).release());
    create_and_join<hla::FederationExecutionAlreadyExists, hla::FederationExecutionDoesNotExist>(
        [&] { rti->createFederationExecution(federation, wide(fom.at(0))); },
        [&] { rti->joinFederationExecution(wide(federate), federation, *this); });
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
