//! Writing our part of the FOM as the file that an API reads.
//!
//! An RTI needs no data types, so none are written. All is reliable, where SISO's modules have best
//! effort, since nothing repeats an update that is lost.

use theatrum_rti::Api;

use super::{Class, classes};

const NAME: &str = "The part of the RPR FOM 2.0 that Theatrum uses";
const CREDIT: &str = "Derived from SISO-STD-001.1-2015, copyright 2015 by the Simulation \
    Interoperability Standards Organization, Inc. Reprinted with permission from SISO Inc.";
/// Goes up with any change to the table of classes.
const VERSION: &str = "2.0.1";
const SWITCHES: [&str; 7] = [
    "autoProvide",
    "conveyRegionDesignatorSets",
    "attributeScopeAdvisory",
    "attributeRelevanceAdvisory",
    "objectClassRelevanceAdvisory",
    "interactionRelevanceAdvisory",
    "serviceReporting",
];

/// A `.fed` file for HLA 1.3, and for the others XML.
pub fn document(api: Api) -> String {
    let [objects, interactions] = [false, true].map(|is_interaction| {
        let root = match (api, is_interaction) {
            (Api::Hla13, false) => ("ObjectRoot", &["privilegeToDelete"][..]),
            (Api::Hla13, true) => ("InteractionRoot", &[][..]),
            (Api::Ieee1516, false) => ("HLAobjectRoot", &["HLAprivilegeToDeleteObject"][..]),
            (_, false) => ("HLAobjectRoot", &[][..]),
            (_, true) => ("HLAinteractionRoot", &[][..]),
        };
        let mut tree = Tree { api, is_interaction, text: String::new() };
        tree.write(root, None, 2);
        tree.text
    });
    let switches = SWITCHES.map(|name| format!("    <{name} isEnabled=\"false\"/>\n"));
    match api {
        Api::Hla13 => format!(
            ";; {NAME}, version {VERSION}.\n;; {CREDIT}\n(FED\n  (Federation Theatrum)\n  (FEDversion v1.3)\n  \
             (spaces)\n  (objects\n{objects}  )\n  (interactions\n{interactions}  )\n)\n"
        ),
        Api::Ieee1516 => format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<objectModel DTDversion="1516.2" name="{NAME}" type="FOM" version="{VERSION}" other="{CREDIT}">
  <objects>
{objects}  </objects>
  <interactions>
{interactions}  </interactions>
  <transportations>
    <transportation name="HLAreliable"/>
    <transportation name="HLAbestEffort"/>
  </transportations>
  <switches{}/>
</objectModel>
"#,
            SWITCHES.map(|name| format!(r#" {name}="Disabled""#)).concat()
        ),
        Api::Evolved => format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>{NAME}</name>
    <type>FOM</type>
    <version>{VERSION}</version>
    <other>{CREDIT}</other>
  </modelIdentification>
  <objects>
{objects}  </objects>
  <interactions>
{interactions}  </interactions>
  <switches>
{}    <conveyProducingFederate isEnabled="false"/>
{}    <exceptionReporting isEnabled="false"/>
    <delaySubscriptionEvaluation isEnabled="false"/>
    <automaticResignAction resignAction="CancelThenDeleteThenDivest"/>
  </switches>
</objectModel>
"#,
            switches[..2].concat(),
            switches[2..].concat(),
        ),
    }
}

/// The object classes, or the interaction classes.
struct Tree {
    api: Api,
    is_interaction: bool,
    text: String,
}

impl Tree {
    /// Writes a class with its subclasses. The root has no `number`.
    fn write(&mut self, (name, members): (&str, &[&str]), number: Option<usize>, depth: usize) {
        let (api, is_interaction) = (self.api, self.is_interaction);
        let (element, member_element) = if is_interaction {
            ("interactionClass", "parameter")
        } else {
            ("objectClass", "attribute")
        };
        let carriage = match api {
            Api::Hla13 => " reliable receive",
            Api::Ieee1516 => r#" transportation="HLAreliable" order="Receive""#,
            Api::Evolved => "<transportation>HLAreliable</transportation><order>Receive</order>",
        };
        // The standard's own module defines the root of 1516-2010, and no other may add to that.
        let is_only_named = api == Api::Evolved && number.is_none();
        let (of_class, of_member) = match is_interaction {
            true => (if is_only_named { "" } else { carriage }, ""),
            false => ("", carriage),
        };
        self.line(
            depth,
            match api {
                Api::Hla13 => format!("(class {name}{of_class}"),
                Api::Ieee1516 => format!(r#"<{element} name="{name}"{of_class}>"#),
                Api::Evolved => format!("<{element}><name>{name}</name>{of_class}"),
            },
        );
        for member in members {
            self.line(
                depth + 1,
                match api {
                    Api::Hla13 => format!("({member_element} {member}{of_member})"),
                    Api::Ieee1516 => format!(r#"<{member_element} name="{member}"{of_member}/>"#),
                    Api::Evolved => format!(
                        "<{member_element}><name>{member}</name>{of_member}</{member_element}>"
                    ),
                },
            );
        }
        if api == Api::Hla13 && number.is_none() {
            self.line(depth + 1, format!("(class RTIprivate{of_class})"));
        }
        let is_below =
            |class: &&Class| class.parent == number && class.is_interaction == is_interaction;
        for class in classes().iter().filter(is_below) {
            self.write(
                (class.name, &class.members[class.inherited..]),
                Some(class.number),
                depth + 1,
            );
        }
        self.line(depth, if api == Api::Hla13 { ")".to_owned() } else { format!("</{element}>") });
    }

    fn line(&mut self, depth: usize, line: String) {
        self.text += &format!("{}{line}\n", "  ".repeat(depth));
    }
}
