//! Loading an adapter, and calling it as `theatrum_hla.h` says.

#![allow(unsafe_code, reason = "this is the one place where Theatrum calls C")]

use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::Path;
use std::ptr::NonNull;

use libloading::Library;
use theatrum_core::Fault;

use crate::{Api, Callback, Declaration, Failure, Instance, Membership, Rti, Value};

const VERSION: u32 = 1;
const BUILD_ONE: &str = "build one for your RTI with `theatrum hla adapter`";

type Federate = NonNull<c_void>;
type Text = *const c_char;

#[repr(C)]
struct RawValue {
    member: u32,
    bytes: *const u8,
    size: usize,
}

#[repr(C)]
#[derive(Default)]
struct RawCallback {
    kind: u32,
    class: u32,
    object: u64,
    text: Text,
    values: *const RawValue,
    count: usize,
}

#[repr(C)]
struct Table {
    version: u32,
    api: u32,
    open: unsafe extern "C" fn() -> Option<Federate>,
    close: unsafe extern "C" fn(Federate),
    error: unsafe extern "C" fn(Federate) -> Text,
    join: unsafe extern "C" fn(Federate, Text, Text, Text, *const Text, usize) -> i32,
    resign: unsafe extern "C" fn(Federate) -> i32,
    declare: unsafe extern "C" fn(Federate, u32, u32, Text, *const Text, usize) -> i32,
    register: unsafe extern "C" fn(Federate, u32, *mut u64, *mut Text) -> i32,
    update: unsafe extern "C" fn(Federate, u64, *const RawValue, usize, Text) -> i32,
    delete: unsafe extern "C" fn(Federate, u64) -> i32,
    request: unsafe extern "C" fn(Federate, u64) -> i32,
    send: unsafe extern "C" fn(Federate, u32, *const RawValue, usize, Text) -> i32,
    next: unsafe extern "C" fn(Federate, *mut RawCallback) -> i32,
}

/// One federate of a loaded adapter. It stays on the thread that made it, as some RTIs need.
pub struct Adapter {
    table: &'static Table,
    api: Api,
    federate: Federate,
}

impl Adapter {
    /// Runs the library's code, so the file must be one that the user has chosen.
    pub fn load(file: &Path) -> Result<Self, Fault> {
        let fault = |what: &str, remedy: &str| {
            Fault::new(format!("the HLA adapter {} {what}", file.display()), remedy)
        };
        // A bare name would be looked for among the system's libraries.
        let found = std::path::absolute(file).ok().filter(|file| file.is_file());
        let found = found.ok_or_else(|| fault("is not there", BUILD_ONE))?;
        // SAFETY: the user vouches for the library by naming it.
        let library = unsafe { Library::new(&found) }.map_err(|error| {
            let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
            let remedy = format!("check that its RTI is installed where it was, or {BUILD_ONE}");
            fault(&format!("cannot be loaded: {cause}"), &remedy)
        })?;
        // An RTI's threads may outlive its federates, so it is never unloaded.
        let library = Box::leak(Box::new(library));
        // SAFETY: every version of the header gives this name this type.
        let entry = unsafe { library.get::<extern "C" fn() -> *const u32>("theatrum_hla_adapter") };
        let start = entry.ok().map(|entry| entry()).filter(|start| !start.is_null());
        let start = start.ok_or_else(|| fault("is a library, but no adapter", BUILD_ONE))?;
        // SAFETY: the version comes first in every version's table.
        let version = unsafe { *start };
        if version != VERSION {
            let what =
                format!("has interface version {version}, and this Theatrum needs {VERSION}");
            return Err(fault(&what, "build it again with this release's `theatrum hla adapter`"));
        }
        // SAFETY: the table of this version is as declared above, and is static in the library.
        let table = unsafe { &*start.cast::<Table>() };
        let api = Api::ALL.get((table.api as usize).wrapping_sub(1));
        let api = *api.ok_or_else(|| fault("is for an unknown API", BUILD_ONE))?;
        // SAFETY: it takes nothing.
        let federate = unsafe { (table.open)() };
        Ok(Self {
            table,
            api,
            federate: federate.ok_or_else(|| fault("did not start", BUILD_ONE))?,
        })
    }

    fn check(&self, status: i32) -> Result<(), Failure> {
        let failure = match status {
            0 => return Ok(()),
            2 => Failure::NoConnection,
            3 => Failure::BadFom,
            4 => Failure::NotInFom,
            5 => Failure::NameTaken,
            _ => Failure::Refused,
        };
        // SAFETY: the federate is open, and the text is copied before the next call.
        Err(failure(unsafe { copy_text((self.table.error)(self.federate)) }))
    }
}

/// Up to any zero in it.
fn c_text(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

fn pointers(texts: &[CString]) -> Vec<Text> {
    texts.iter().map(|text| text.as_ptr()).collect()
}

fn raw_values(values: &[Value]) -> Vec<RawValue> {
    let raw = |(member, bytes): &Value| RawValue {
        member: *member as u32,
        bytes: bytes.as_ptr(),
        size: bytes.len(),
    };
    values.iter().map(raw).collect()
}

/// # Safety
/// It must be null, or end with a zero.
unsafe fn copy_text(text: Text) -> String {
    // SAFETY: the caller's promise.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.unwrap_or_default().to_string_lossy().into_owned()
}

/// # Safety
/// It must be null, or point to so many items for as long as the slice is used.
unsafe fn slice<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

impl Rti for Adapter {
    fn api(&self) -> Api {
        self.api
    }

    fn join(&mut self, membership: &Membership) -> Result<(), Failure> {
        let Membership { address, federation, federate, fom } = membership;
        let texts = [address, federation, federate].map(|text| c_text(text));
        let [address, federation, name] = texts.each_ref().map(|text| text.as_ptr());
        let files: Vec<_> = fom.iter().map(|file| c_text(&file.to_string_lossy())).collect();
        let (files, count) = (pointers(&files), files.len());
        // SAFETY: the federate is open, and all that is pointed to outlives the call.
        self.check(unsafe {
            (self.table.join)(self.federate, address, federation, name, files.as_ptr(), count)
        })
    }

    fn resign(&mut self) {
        // SAFETY: the federate is open. Failing to destroy a federation that others use is normal.
        unsafe { (self.table.resign)(self.federate) };
    }

    fn declare(&mut self, declaration: &Declaration<'_>) -> Result<(), Failure> {
        let Declaration { class, is_interaction, name, members } = *declaration;
        let (name, members) = (c_text(name), Vec::from_iter(members.iter().copied().map(c_text)));
        let (members, count) = (pointers(&members), members.len());
        let (class, sort) = (class as u32, is_interaction.into());
        // SAFETY: the federate is open, and all that is pointed to outlives the call.
        self.check(unsafe {
            (self.table.declare)(self.federate, class, sort, name.as_ptr(), members.as_ptr(), count)
        })
    }

    fn register(&mut self, class: usize) -> Result<(Instance, String), Failure> {
        let (mut object, mut name) = (0, std::ptr::null());
        // SAFETY: the federate is open, and the name is copied before the next call.
        unsafe {
            self.check((self.table.register)(self.federate, class as u32, &mut object, &mut name))?;
            Ok((Instance(object), copy_text(name)))
        }
    }

    fn update(&mut self, object: Instance, values: &[Value], tag: &str) -> Result<(), Failure> {
        let (values, tag) = (raw_values(values), c_text(tag));
        // SAFETY: the federate is open, and all that is pointed to outlives the call.
        self.check(unsafe {
            (self.table.update)(
                self.federate,
                object.0,
                values.as_ptr(),
                values.len(),
                tag.as_ptr(),
            )
        })
    }

    fn delete(&mut self, object: Instance) -> Result<(), Failure> {
        // SAFETY: the federate is open, and the adapter refuses a number that it does not know.
        self.check(unsafe { (self.table.delete)(self.federate, object.0) })
    }

    fn request(&mut self, object: Instance) -> Result<(), Failure> {
        // SAFETY: the federate is open, and the adapter refuses a number that it does not know.
        self.check(unsafe { (self.table.request)(self.federate, object.0) })
    }

    fn send(&mut self, class: usize, values: &[Value], tag: &str) -> Result<(), Failure> {
        let (class, values, tag) = (class as u32, raw_values(values), c_text(tag));
        // SAFETY: the federate is open, and all that is pointed to outlives the call.
        self.check(unsafe {
            (self.table.send)(self.federate, class, values.as_ptr(), values.len(), tag.as_ptr())
        })
    }

    fn next_callback(&mut self) -> Result<Option<Callback>, Failure> {
        let mut raw = RawCallback::default();
        // SAFETY: the federate is open, and what it hands out is copied before the next call.
        let (text, values): (_, Vec<Value>) = unsafe {
            self.check((self.table.next)(self.federate, &mut raw))?;
            let copy = |raw: &RawValue| (raw.member as usize, slice(raw.bytes, raw.size).to_vec());
            (copy_text(raw.text), slice(raw.values, raw.count).iter().map(copy).collect())
        };
        let (object, class) = (Instance(raw.object), raw.class as usize);
        Ok(Some(match raw.kind {
            1 => Callback::Discover { object, class, name: text },
            2 => Callback::Reflect { object, values, tag: text },
            3 => Callback::Remove { object },
            4 => {
                Callback::Provide { object, members: values.iter().map(|value| value.0).collect() }
            }
            5 => Callback::Receive { class, values, tag: text },
            _ => return Ok(None),
        }))
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        // SAFETY: the federate is open, and is not used again.
        unsafe { (self.table.close)(self.federate) }
    }
}
