//! An object model read from XML, and an encoder that knows only what that says and IEEE 1516.2's rules.

use std::collections::BTreeMap;

use quick_xml::events::Event;
use serde_json::Value;

/// An element. Its XML attributes count as children, so that both formats read alike.
#[derive(Clone, Default)]
pub struct Node {
    tag: String,
    text: String,
    children: Vec<Node>,
}

impl Node {
    fn parse(xml: &str) -> Self {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(xml), vec![Self::default()]);
        reader.config_mut().expand_empty_elements = true;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        loop {
            match reader.read_event().unwrap() {
                Event::Start(start) => {
                    let attributes = start.attributes().map(Result::unwrap).map(|attribute| Self {
                        tag: text(attribute.key.as_ref().as_ref()),
                        text: text(attribute.value.as_ref().as_ref()),
                        children: Vec::new(),
                    });
                    let tag = text(start.name().as_ref().as_ref());
                    open.push(Self { tag, text: String::new(), children: attributes.collect() });
                }
                Event::Text(words) => open.last_mut().unwrap().text += &text((*words).as_ref()),
                Event::End(_) => {
                    let whole = open.pop().unwrap();
                    open.last_mut().unwrap().children.push(whole);
                }
                Event::Eof => return open.remove(0).children.remove(0),
                _ => {}
            }
        }
    }

    fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    fn get(&self, tag: &str) -> &str {
        self.children.iter().find(|child| child.tag == tag).map_or("", |child| child.text.trim())
    }
}

#[derive(Default)]
pub struct Model {
    /// By each class's path, the members that it adds and their types.
    pub classes: BTreeMap<String, BTreeMap<String, String>>,
    types: BTreeMap<String, Node>,
}

impl Model {
    pub fn of(modules: impl IntoIterator<Item = String>) -> Self {
        let mut model = Self::default();
        for module in modules.into_iter().map(|xml| Node::parse(&xml)) {
            for root in module
                .all("objects")
                .chain(module.all("interactions"))
                .flat_map(|all| &all.children)
            {
                model.add_subclasses(root, "");
            }
            let types = module
                .all("dataTypes")
                .flat_map(|all| &all.children)
                .flat_map(|sort| &sort.children);
            model.types.extend(types.map(|one| (one.get("name").to_owned(), one.clone())));
        }
        model
    }

    fn add_subclasses(&mut self, class: &Node, prefix: &str) {
        for subclass in class.all("objectClass").chain(class.all("interactionClass")) {
            let path = format!("{prefix}{}", subclass.get("name"));
            let members = subclass.all("attribute").chain(subclass.all("parameter"));
            let members =
                members.map(|member| (member.get("name").into(), member.get("dataType").into()));
            self.classes.entry(path.clone()).or_default().extend(members);
            self.add_subclasses(subclass, &format!("{path}."));
        }
    }

    /// A record is an object by its fields' names, or an array of them. A variant is `[discriminant, value]`.
    pub fn encode_member(&self, class: &str, member: &str, value: &Value) -> Vec<u8> {
        match self.classes[class].get(member) {
            Some(datatype) => self.encode(datatype, value),
            None => self.encode_member(class.rsplit_once('.').expect(member).0, member, value),
        }
    }

    /// The standard's own are not in the modules, but their names give their sizes.
    fn size_of_basic(&self, name: &str) -> Option<usize> {
        let bits = match self.types.get(name) {
            Some(defined) => defined.get("size").to_owned(),
            None if ["HLAoctet", "HLAASCIIchar"].contains(&name) => "8".into(),
            None => name.chars().filter(char::is_ascii_digit).collect(),
        };
        bits.parse().ok().map(|bits: usize| bits / 8)
    }

    fn boundary(&self, name: &str) -> usize {
        self.size_of_basic(name).unwrap_or_else(|| {
            let node = &self.types[name];
            let parts = node.all("field").chain(node.all("alternative")).chain([node]);
            let names = parts.flat_map(|part| [part.get("dataType"), part.get("representation")]);
            let widest =
                names.filter(|name| !name.is_empty()).map(|name| self.boundary(name)).max();
            widest.unwrap().max(if node.get("encoding") == "HLAvariableArray" { 4 } else { 1 })
        })
    }

    fn encode(&self, name: &str, value: &Value) -> Vec<u8> {
        if let Some(size) = self.size_of_basic(name) {
            return match (name.contains("float"), size) {
                (true, 4) => (value.as_f64().unwrap() as f32).to_be_bytes().into(),
                (true, _) => value.as_f64().unwrap().to_be_bytes().into(),
                _ => value.as_u64().expect(name).to_be_bytes()[8 - size..].into(),
            };
        }
        let node = &self.types[name];
        match node.tag.as_str() {
            "simpleData" => self.encode(node.get("representation"), value),
            "enumeratedData" => {
                let named = node.all("enumerator").find(|one| value == one.get("name"));
                let number = named.map(|one| one.get("value").parse::<u64>().unwrap().into());
                self.encode(node.get("representation"), &number.unwrap_or(value.clone()))
            }
            "fixedRecordData" => {
                let fields = node.all("field").enumerate().map(|(place, field)| {
                    let given = value.get(field.get("name")).or(value.get(place));
                    (field.get("dataType"), given.unwrap_or_else(|| panic!("{name}: {value}")))
                });
                self.lay_out(Vec::new(), fields)
            }
            "arrayData" => self.encode_array(node, value),
            _ => self.encode_variant(node, value),
        }
    }

    /// Pads before each to its boundary.
    fn lay_out<'a>(
        &self,
        mut bytes: Vec<u8>,
        parts: impl Iterator<Item = (&'a str, &'a Value)>,
    ) -> Vec<u8> {
        for (datatype, value) in parts {
            pad(&mut bytes, self.boundary(datatype));
            bytes.extend(self.encode(datatype, value));
        }
        bytes
    }

    fn encode_array(&self, node: &Node, value: &Value) -> Vec<u8> {
        let mut items: Vec<Value> = match value.as_str() {
            Some(text) => text.bytes().map(Into::into).collect(),
            None => value.as_array().unwrap().clone(),
        };
        let mut start = Vec::new();
        match node.get("encoding") {
            "HLAfixedArray" => items.resize(node.get("cardinality").parse().unwrap(), 0.into()),
            "HLAvariableArray" => start.extend((items.len() as u32).to_be_bytes()),
            "RPRnullTerminatedArray" => items.push(0.into()),
            other => assert_eq!(other, "RPRlengthlessArray"),
        }
        self.lay_out(start, items.iter().map(|item| (node.get("dataType"), item)))
    }

    fn encode_variant(&self, node: &Node, value: &Value) -> Vec<u8> {
        let mut bytes = self.encode(node.get("dataType"), &value[0]);
        let Some(chosen) = node.all("alternative").find(|one| value[0] == one.get("enumerator"))
        else {
            return bytes;
        };
        let body = self.encode(chosen.get("dataType"), &value[1]);
        if node.get("encoding") == "RPRextendedVariantRecord" {
            bytes.extend((body.len() as u32).to_be_bytes());
        }
        pad(
            &mut bytes,
            node.all("alternative").map(|one| self.boundary(one.get("dataType"))).max().unwrap(),
        );
        [bytes, body].concat()
    }
}

fn pad(bytes: &mut Vec<u8>, boundary: usize) {
    while !bytes.len().is_multiple_of(boundary) {
        bytes.push(0);
    }
}
