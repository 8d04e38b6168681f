// The adapter for HLA 1.3.
#define RTI_USES_STD_FSTREAM
#include <RTI.hh>

#include <NullFederateAmbassador.hh>
#include <memory>

#include "openrti.hpp"

namespace theatrum {
namespace {

class Federate : public NullFederateAmbassador {
  std::unique_ptr<RTI::RTIambassador> rti;
  std::string federation;
  Names points;
  Watchdog watchdog;

  template <class Set> static auto filler(const Set &values, const char *tag) {
    return [&values, tag](Callback &callback, const auto &of) {
      callback.text = tag ? tag : "";
      for (RTI::ULong at = 0; at < values.size(); ++at) {
        RTI::ULong size = 0;
        const char *bytes = values.getValuePointer(at, size);
        of.add(callback, values.getHandle(at), bytes, size);
      }
    };
  }

  template <class Factory, class Class> static auto pack(const Class &of, Values values) {
    using Set = std::remove_pointer_t<decltype(Factory::create(0))>;
    std::unique_ptr<Set> set(Factory::create(values.count));
    for (const auto &value : values)
      set->add(of.members.at(value.member), reinterpret_cast<const char *>(value.bytes), value.size);
    return set;
  }

  static auto set_of(const std::vector<RTI::AttributeHandle> &handles) {
    std::unique_ptr<RTI::AttributeHandleSet> set(RTI::AttributeHandleSetFactory::create(handles.size()));
    for (auto handle : handles) set->add(handle);
    return set;
  }

  static Failure failure(int32_t status, const RTI::Exception &error) {
    return {status, error._reason && *error._reason ? error._reason : error._name ? error._name : ""};
  }

public:
  Books<RTI::ObjectHandle, RTI::ObjectClassHandle, RTI::AttributeHandle, RTI::InteractionClassHandle,
        RTI::ParameterHandle>
      books;

  ~Federate() noexcept {}

  static Failure explain() {
    try {
      throw;
    } catch (const RTI::CouldNotOpenFED &error) {
      return failure(THEATRUM_HLA_BAD_FOM, error);
    } catch (const RTI::ErrorReadingFED &error) {
      return failure(THEATRUM_HLA_BAD_FOM, error);
    } catch (const RTI::FederateAlreadyExecutionMember &error) {
      return failure(THEATRUM_HLA_NAME_TAKEN, error);
    } catch (const RTI::FederateNotExecutionMember &error) {
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const RTI::RTIinternalError &error) {
      // This API has no other word for a connection that fails.
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const RTI::Exception &error) {
      return failure(THEATRUM_HLA_REFUSED, error);
    }
  }

  void join(const std::string &address, const std::string &name, const std::string &federate,
            const Names &fom) {
    if (!IS_OPENRTI && !address.empty())
      throw Failure{THEATRUM_HLA_NO_CONNECTION, "HLA 1.3 takes the address from the RTI's RID file"};
    federation = IS_OPENRTI ? openrti_federation(address, name) : name;
    watchdog.watch(federation);
    rti.reset(new RTI::RTIambassador());
    create_and_join<RTI::FederationExecutionAlreadyExists, RTI::FederationExecutionDoesNotExist>(
        [&] { rti->createFederationExecution(federation.c_str(), fom.at(0).c_str()); },
        [&] { rti->joinFederationExecution(federate.c_str(), federation.c_str(), this); });
  }

  void resign() {
    rti->resignFederationExecution(RTI::DELETE_OBJECTS_AND_RELEASE_ATTRIBUTES);
    rti->destroyFederationExecution(federation.c_str());
  }

  void close() { delete rti.release(); }

  void declare_objects(uint32_t number, const std::string &name, const Names &members) {
    const std::string path = "ObjectRoot." + name;
    const auto &of = books.object_classes.declare<RTI::NameNotFound>(
        number, name, members, [&] { return rti->getObjectClassHandle(path.c_str()); },
        [&](auto handle, auto &member) { return rti->getAttributeHandle(member.c_str(), handle); });
    rti->publishObjectClass(of.handle, *set_of(of.members));
    rti->subscribeObjectClassAttributes(of.handle, *set_of(of.members));
  }

  void declare_interactions(uint32_t number, const std::string &name, const Names &members) {
    const std::string path = "InteractionRoot." + name;
    const auto &of = books.interaction_classes.declare<RTI::NameNotFound>(
        number, name, members, [&] { return rti->getInteractionClassHandle(path.c_str()); },
        [&](auto handle, auto &member) { return rti->getParameterHandle(member.c_str(), handle); });
    rti->publishInteractionClass(of.handle);
    rti->subscribeInteractionClass(of.handle);
  }

  uint64_t register_object(uint32_t number, std::string &name) {
    auto object = rti->registerObjectInstance(books.object_classes.by_number.at(number).handle);
    name = std::unique_ptr<char[]>(rti->getObjectInstanceName(object)).get();
    return books.objects.add(object, number);
  }

  void update(uint64_t object, Values values, const char *tag) {
    auto set = pack<RTI::AttributeSetFactory>(books.class_of(object), values);
    rti->updateAttributeValues(books.handle_of(object), *set, tag);
  }

  void delete_object(uint64_t object) { rti->deleteObjectInstance(books.objects.remove(object), ""); }

  void request(uint64_t object) {
    auto attributes = set_of(books.class_of(object).members);
    rti->requestObjectAttributeValueUpdate(books.handle_of(object), *attributes);
  }

  void send(uint32_t number, Values values, const char *tag) {
    const auto &of = books.interaction_classes.by_number.at(number);
    rti->sendInteraction(of.handle, *pack<RTI::ParameterSetFactory>(of, values), tag);
  }

  void evoke() {
    watchdog.check<RTI::FederatesCurrentlyJoined>([](auto &server, auto &name) {
      RTI::RTIambassador().destroyFederationExecution((server + "/" + name).c_str());
    });
    rti->tick(0.0, LONGEST_EVOCATION);
    // Or a federation that waits for all its members would wait for ever.
    for (const auto &label : std::exchange(points, {})) rti->synchronizationPointAchieved(label.c_str());
  }

  void announceSynchronizationPoint(const char *label, const char *) noexcept override {
    points.push_back(label);
  }

  void discoverObjectInstance(RTI::ObjectHandle object, RTI::ObjectClassHandle of,
                              const char *name) noexcept override {
    books.note_discovery(object, of, name ? name : "");
  }

  void reflectAttributeValues(RTI::ObjectHandle object, const RTI::AttributeHandleValuePairSet &values,
                              const char *tag) noexcept override {
    books.note_attributes(THEATRUM_HLA_REFLECT, object, filler(values, tag));
  }

  void reflectAttributeValues(RTI::ObjectHandle object, const RTI::AttributeHandleValuePairSet &values,
                              const RTI::FedTime &, const char *tag,
                              RTI::EventRetractionHandle) noexcept override {
    reflectAttributeValues(object, values, tag);
  }

  void receiveInteraction(RTI::InteractionClassHandle of, const RTI::ParameterHandleValuePairSet &values,
                          const char *tag) noexcept override {
    books.note_interaction(of, filler(values, tag));
  }

  void receiveInteraction(RTI::InteractionClassHandle of, const RTI::ParameterHandleValuePairSet &values,
                          const RTI::FedTime &, const char *tag,
                          RTI::EventRetractionHandle) noexcept override {
    receiveInteraction(of, values, tag);
  }

  void removeObjectInstance(RTI::ObjectHandle object, const char *) noexcept override {
    books.note_removal(object);
  }

  void removeObjectInstance(RTI::ObjectHandle object, const RTI::FedTime &, const char *,
                            RTI::EventRetractionHandle) noexcept override {
    books.note_removal(object);
  }

  void provideAttributeValueUpdate(RTI::ObjectHandle object,
                                   const RTI::AttributeHandleSet &wanted) noexcept override {
    books.note_attributes(THEATRUM_HLA_PROVIDE, object, [&](Callback &callback, const auto &of) {
      for (RTI::ULong at = 0; at < wanted.size(); ++at) of.add(callback, wanted.getHandle(at), "", 0);
    });
  }
};

} // namespace
} // namespace theatrum

const TheatrumHlaAdapter *theatrum_hla_adapter(void) {
  return theatrum::Interface<theatrum::Federate>::table(THEATRUM_HLA_13);
}
