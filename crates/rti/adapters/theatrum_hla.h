/* The interface between Theatrum and an HLA adapter.
 *
 * Theatrum calls, and the adapter never calls back, so nothing can unwind from one into the other.
 * All calls on one federate come from one thread. Text is UTF-8 and ends with a zero. What an adapter
 * hands out lasts until the next call on that federate.
 */
#ifndef THEATRUM_HLA_H
#define THEATRUM_HLA_H

#include <stddef.h>
#include <stdint.h>

/* Goes up with any change to this file. */
#define THEATRUM_HLA_VERSION 1

enum { THEATRUM_HLA_13 = 1, THEATRUM_HLA_1516 = 2, THEATRUM_HLA_1516E = 3 };

/* What calls return. After any but OK, `error` has the RTI's own words. */
enum {
  THEATRUM_HLA_OK = 0,
  THEATRUM_HLA_REFUSED = 1,
  THEATRUM_HLA_NO_CONNECTION = 2,
  THEATRUM_HLA_BAD_FOM = 3,
  THEATRUM_HLA_NOT_IN_FOM = 4, /* `error` is the class's name, or the member's */
  THEATRUM_HLA_NAME_TAKEN = 5
};

enum {
  THEATRUM_HLA_NOTHING = 0,
  THEATRUM_HLA_DISCOVER = 1, /* object, class_number, and its name as text */
  THEATRUM_HLA_REFLECT = 2,  /* object, values, and the tag as text */
  THEATRUM_HLA_REMOVE = 3,   /* object */
  THEATRUM_HLA_PROVIDE = 4,  /* object, and values with no bytes */
  THEATRUM_HLA_RECEIVE = 5   /* class_number, values, and the tag as text */
};

/* An attribute or a parameter. `member` is its place in the list that its class was declared with. */
typedef struct {
  uint32_t member;
  const uint8_t *bytes;
  size_t size;
} TheatrumHlaValue;

/* The adapter numbers objects, and never uses a number twice. */
typedef struct {
  uint32_t kind;
  uint32_t class_number;
  uint64_t object;
  const char *text;
  const TheatrumHlaValue *values;
  size_t count;
} TheatrumHlaCallback;

typedef struct TheatrumHlaFederate TheatrumHlaFederate;

typedef struct {
  uint32_t version; /* comes first in every version */
  uint32_t api;
  TheatrumHlaFederate *(*open)(void); /* null if there is no memory */
  void (*close)(TheatrumHlaFederate *);
  const char *(*error)(TheatrumHlaFederate *);
  /* Creates the federation unless it exists, and joins it. An empty address is the RTI's usual one. */
  int32_t (*join)(TheatrumHlaFederate *, const char *address, const char *federation,
                  const char *federate, const char *const *fom_files, size_t count);
  /* Deletes our objects, resigns, and destroys the federation if nobody else is in it. */
  int32_t (*resign)(TheatrumHlaFederate *);
  /* Publishes and subscribes. The name is the class's path, without the root. */
  int32_t (*declare)(TheatrumHlaFederate *, uint32_t class_number, uint32_t is_interaction,
                     const char *name, const char *const *members, size_t count);
  /* The RTI names the object. */
  int32_t (*register_object)(TheatrumHlaFederate *, uint32_t class_number, uint64_t *object,
                             const char **name);
  int32_t (*update)(TheatrumHlaFederate *, uint64_t object, const TheatrumHlaValue *, size_t count,
                    const char *tag);
  int32_t (*delete_object)(TheatrumHlaFederate *, uint64_t object);
  /* Asks an object's owner for all its declared attributes. */
  int32_t (*request)(TheatrumHlaFederate *, uint64_t object);
  int32_t (*send)(TheatrumHlaFederate *, uint32_t class_number, const TheatrumHlaValue *,
                  size_t count, const char *tag);
  /* Gives the next callback, or one of kind NOTHING. It does not wait. */
  int32_t (*next)(TheatrumHlaFederate *, TheatrumHlaCallback *);
} TheatrumHlaAdapter;

#ifdef __cplusplus
extern "C"
#endif
#ifdef _WIN32
__declspec(dllexport)
#endif
const TheatrumHlaAdapter *theatrum_hla_adapter(void);

#endif
