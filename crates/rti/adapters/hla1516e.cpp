// The adapter for IEEE 1516-2010, HLA Evolved.
#include <RTI/RTI1516.h>

#include <RTI/NullFederateAmbassador.h>

namespace hla = rti1516e;
#include "ieee1516.hpp"

namespace theatrum {
namespace {

class Federate : public Ieee1516 {
  bool is_lost = false;
  std::wstring why_lost;

  static std::unique_ptr<hla::RTIambassador> connect(hla::FederateAmbassador &federate,
                                                     const std::string &settings) {
    std::unique_ptr<hla::RTIambassador> rti(hla::RTIambassadorFactory().createRTIambassador().release());
    rti->connect(federate, hla::HLA_EVOKED, wide(settings));
    return rti;
  }

public:
  static Failure explain() {
    try {
      throw;
    } catch (const hla::ConnectionFailed &error) {
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const hla::InvalidLocalSettingsDesignator &error) {
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const hla::NotConnected &error) {
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const hla::InconsistentFDD &error) {
      return failure(THEATRUM_HLA_BAD_FOM, error);
    } catch (const hla::FederateNameAlreadyInUse &error) {
      return failure(THEATRUM_HLA_NAME_TAKEN, error);
    } catch (...) {
      return Ieee1516::explain();
    }
  }

  void join(const std::string &address, const std::string &name, const std::string &federate,
            const Names &fom) {
    std::vector<std::wstring> modules;
    for (const auto &file : fom) modules.push_back(wide(file));
    federation = wide(name);
    watchdog.watch(openrti_url(address) + "/" + name);
    rti = connect(*this, IS_OPENRTI ? openrti_url(address) : address);
    create_and_join<hla::FederationExecutionAlreadyExists, hla::FederationExecutionDoesNotExist>(
        [&] { rti->createFederationExecution(federation, modules, L"HLAfloat64Time"); },
        [&] { rti->joinFederationExecution(wide(federate), L"Theatrum", federation); });
  }

  void close() {
    try {
      if (rti) rti->disconnect();
    } catch (const hla::Exception &) {
    }
    Ieee1516::close();
  }

  void evoke() {
    watchdog.check<hla::FederatesCurrentlyJoined>([this](auto &server, auto &) {
      hla::NullFederateAmbassador nobody;
      connect(nobody, server)->destroyFederationExecution(federation);
    });
    if (!is_lost) Ieee1516::evoke();
    if (is_lost && books.callbacks.empty()) throw Failure{THEATRUM_HLA_NO_CONNECTION, narrow(why_lost)};
  }

  void connectionLost(const std::wstring &why) noexcept override {
    is_lost = true;
    why_lost = why;
  }

  void discoverObjectInstance(Object object, hla::ObjectClassHandle of, const std::wstring &name,
                              hla::FederateHandle) noexcept override {
    Ieee1516::discoverObjectInstance(object, of, name);
  }

  // Times and orders mean nothing here, but each way of sending has its own callback.
#define THEATRUM_HEAR(...)                                                                             \
  void reflectAttributeValues(Object object, Attributes values, Tag tag, Order, Transport,             \
                              __VA_ARGS__ hla::SupplementalReflectInfo) noexcept override {            \
    reflect(object, values, tag);                                                                      \
  }                                                                                                    \
  void receiveInteraction(Interaction of, Parameters values, Tag tag, Order, Transport,                \
                          __VA_ARGS__ hla::SupplementalReceiveInfo) noexcept override {                \
    receive(of, values, tag);                                                                          \
  }                                                                                                    \
  void removeObjectInstance(Object object, Tag, Order,                                                 \
                            __VA_ARGS__ hla::SupplementalRemoveInfo) noexcept override {               \
    books.note_removal(object);                                                                        \
  }
  THEATRUM_HEAR()
  THEATRUM_HEAR(Time, Order, )
  THEATRUM_HEAR(Time, Order, Retraction, )
};

} // namespace
} // namespace theatrum

const TheatrumHlaAdapter *theatrum_hla_adapter(void) {
  return theatrum::Interface<theatrum::Federate>::table(THEATRUM_HLA_1516E);
}
