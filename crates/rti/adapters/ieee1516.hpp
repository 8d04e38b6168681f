// What IEEE 1516-2000 and 1516-2010 have in common. Whoever includes this has named its API `hla`.
#pragma once

#include <codecvt>
#include <cstring>
#include <locale>
#include <memory>

#include "openrti.hpp"

namespace theatrum {
namespace {

using Converter = std::wstring_convert<std::codecvt_utf8<wchar_t>>;

std::wstring wide(const std::string &text) { return Converter("?", L"?").from_bytes(text); }

std::string narrow(const std::wstring &text) { return Converter("?", L"?").to_bytes(text); }

class Ieee1516 : public hla::NullFederateAmbassador {
  std::vector<std::wstring> points;

  template <class Map, class Class> static Map pack(const Class &of, Values values) {
    Map map;
    for (const auto &value : values) map[of.members.at(value.member)].setData(value.bytes, value.size);
    return map;
  }

  static hla::VariableLengthData tag_of(const char *text) { return {text, std::strlen(text) + 1}; }

  static hla::AttributeHandleSet set_of(const std::vector<hla::AttributeHandle> &handles) {
    return {handles.begin(), handles.end()};
  }

  template <class Map> static auto filler(const Map &values, const hla::VariableLengthData &tag) {
    return [&values, &tag](Callback &callback, const auto &of) {
      if (tag.size() > 0) callback.text.assign(static_cast<const char *>(tag.data()), tag.size());
      for (const auto &value : values)
        of.add(callback, value.first, value.second.data(), value.second.size());
    };
  }

protected:
  using Object = hla::ObjectInstanceHandle;
  using Interaction = hla::InteractionClassHandle;
  using Attributes = const hla::AttributeHandleValueMap &;
  using Parameters = const hla::ParameterHandleValueMap &;
  using Tag = const hla::VariableLengthData &;
  using Order = hla::OrderType;
  using Transport = hla::TransportationType;
  using Time = const hla::LogicalTime &;
  using Retraction = hla::MessageRetractionHandle;

  std::unique_ptr<hla::RTIambassador> rti;
  std::wstring federation;
  Watchdog watchdog;

  static Failure failure(int32_t status, const hla::Exception &error) {
    return {status, narrow(error.what())};
  }

  void reflect(Object object, Attributes values, Tag tag) noexcept {
    books.note_attributes(THEATRUM_HLA_REFLECT, object, filler(values, tag));
  }

  void receive(Interaction of, Parameters values, Tag tag) noexcept {
    books.note_interaction(of, filler(values, tag));
  }

public:
  Books<Object, hla::ObjectClassHandle, hla::AttributeHandle, Interaction, hla::ParameterHandle> books;

  ~Ieee1516() noexcept {}

  static Failure explain() {
    try {
      throw;
    } catch (const hla::CouldNotOpenFDD &error) {
      return failure(THEATRUM_HLA_BAD_FOM, error);
    } catch (const hla::ErrorReadingFDD &error) {
      return failure(THEATRUM_HLA_BAD_FOM, error);
    } catch (const hla::FederateNotExecutionMember &error) {
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const hla::RTIinternalError &error) {
      return failure(THEATRUM_HLA_NO_CONNECTION, error);
    } catch (const hla::Exception &error) {
      return failure(THEATRUM_HLA_REFUSED, error);
    }
  }

  void resign() {
    rti->resignFederationExecution(hla::CANCEL_THEN_DELETE_THEN_DIVEST);
    rti->destroyFederationExecution(federation);
  }

  void close() { delete rti.release(); }

  void declare_objects(uint32_t number, const std::string &name, const Names &members) {
    const auto &of = books.object_classes.declare<hla::NameNotFound>(
        number, name, members, [&] { return rti->getObjectClassHandle(wide("HLAobjectRoot." + name)); },
        [&](auto handle, auto &member) { return rti->getAttributeHandle(handle, wide(member)); });
    rti->publishObjectClassAttributes(of.handle, set_of(of.members));
    rti->subscribeObjectClassAttributes(of.handle, set_of(of.members));
  }

  void declare_interactions(uint32_t number, const std::string &name, const Names &members) {
    const auto &of = books.interaction_classes.declare<hla::NameNotFound>(
        number, name, members,
        [&] { return rti->getInteractionClassHandle(wide("HLAinteractionRoot." + name)); },
        [&](auto handle, auto &member) { return rti->getParameterHandle(handle, wide(member)); });
    rti->publishInteractionClass(of.handle);
    rti->subscribeInteractionClass(of.handle);
  }

  uint64_t register_object(uint32_t number, std::string &name) {
    Object object = rti->registerObjectInstance(books.object_classes.by_number.at(number).handle);
    name = narrow(rti->getObjectInstanceName(object));
    return books.objects.add(object, number);
  }

  void update(uint64_t object, Values values, const char *tag) {
    auto map = pack<hla::AttributeHandleValueMap>(books.class_of(object), values);
    rti->updateAttributeValues(books.handle_of(object), map, tag_of(tag));
  }

  void delete_object(uint64_t object) {
    rti->deleteObjectInstance(books.objects.remove(object), tag_of(""));
  }

  void request(uint64_t object) {
    auto attributes = set_of(books.class_of(object).members);
    rti->requestAttributeValueUpdate(books.handle_of(object), attributes, tag_of(""));
  }

  void send(uint32_t number, Values values, const char *tag) {
    const auto &of = books.interaction_classes.by_number.at(number);
    rti->sendInteraction(of.handle, pack<hla::ParameterHandleValueMap>(of, values), tag_of(tag));
  }

  void evoke() {
    rti->evokeMultipleCallbacks(0.0, LONGEST_EVOCATION);
    // Or a federation that waits for all its members would wait for ever.
    for (const auto &label : std::exchange(points, {})) rti->synchronizationPointAchieved(label);
  }

  void announceSynchronizationPoint(const std::wstring &label, Tag) noexcept override {
    points.push_back(label);
  }

  void discoverObjectInstance(Object object, hla::ObjectClassHandle of,
                              const std::wstring &name) noexcept override {
    books.note_discovery(object, of, narrow(name));
  }

  void provideAttributeValueUpdate(Object object, const hla::AttributeHandleSet &wanted,
                                   Tag) noexcept override {
    books.note_attributes(THEATRUM_HLA_PROVIDE, object, [&](Callback &callback, const auto &of) {
      for (const auto &attribute : wanted) of.add(callback, attribute, "", 0);
    });
  }
};

} // namespace
} // namespace theatrum
