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
    rti.reset(hla::RTIambassadorFactory().createRTIambassador().release());
#ifdef THEATRUM_OPENRTI
    rti->connect(*this, hla::HLA_EVOKED, wide(openrti_url(address)));
#else
    rti->connect(*this, hla::HLA_EVOKED, wide(address));
#endif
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
