use theatrum_core::value::{Value, json};

use super::node::Node;
use super::splices::Splicer;

/// Also checks that the new text says what was asked, less the nulls.
fn changed(text: &str, change: impl Fn(&mut Value)) -> String {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.retain_mut(|item| (strip(item), !item.is_null()).1),
            Value::Object(table) => table.retain(|_, item| (strip(item), !item.is_null()).1),
            _ => {}
        }
    }
    let rewritten = |text: &str| {
        let top = Node::parse(text).unwrap();
        let mut value = top.value();
        change(&mut value);
        let new = Splicer(text).rewrite(&top, &value);
        strip(&mut value);
        assert!(Node::parse(&new).is_ok_and(|top| top.means(&value)), "{new}");
        new
    };
    let new = rewritten(text);
    assert_eq!(rewritten(&text.replace('\n', "\r\n")), new.replace('\n', "\r\n"));
    new
}

#[test]
fn only_what_changes_is_written_again() {
    let text = "# Top\n[[entity]] # one\nat  = {east=1.0,  north = '2 km'} # here\nset.b = 1\nname='A'\nset.a.x = 2\n";
    let new = changed(text, |top| {
        top["entity"][0]["at"]["east"] = json!(5);
        top["entity"][0]["set"]["a"]["y"] = json!(true);
        top["entity"][0]["name"] = Value::Null;
    });
    assert_eq!(new, text.replace("1.0", "5").replace("name='A'\n", "") + "set.a.y = true\n");
    assert_eq!(changed(text, |top| top["entity"][0]["at"]["east"] = json!(1)), text);
}

#[test]
fn a_step_takes_its_comments_with_it() {
    let text = "plan = [ # all\n    # First\n    { do = 'a' }, # one\n    { do = 'b', x = 1 } # two\n    # End\n]\n";
    let new =
        changed(text, |top| top["plan"] = json!([{"do": "b", "x": 1}, {"do": "c"}, {"do": "a"}]));
    let expected = "plan = [ # all\n    { do = 'b', x = 1 }, # two\n    { do = \"c\" },\n    # First\n    { do = 'a' }, # one\n    # End\n]\n";
    assert_eq!(new, expected);
    let new = changed(text, |top| top["plan"][1] = json!({"do": "b", "y": "é"}));
    assert_eq!(new, text.replace("x = 1", "y = \"é\""));
}

#[test]
fn tables_under_headings_stay_under_headings() {
    let first = "\n[[entity]]\nname = 'A'\n\n[entity.set.eyes]\nrange = 1\n";
    let second = "\n# Why\n[[entity]]\nname = 'B'\n\n[[entity.plan]]\ndo = 'a' # one\n\n[[entity.plan]]\ndo = 'b'";
    let text = format!("format = 1\n{first}\n[[route]]\n{second}");
    assert_eq!(changed(&text, |top| top["entity"][0] = Value::Null), text.replace(first, ""));
    let new = changed(&text, |top| {
        top["entity"][1]["plan"] = json!([{"do": "a"}, {"do": "new"}, {"do": "b"}]);
        top["entity"][1]["heading"] = json!(9);
    });
    let expected = text.replace("# one\n", "# one\n\n[[entity.plan]]\ndo = \"new\"\n");
    assert_eq!(new, expected.replace("'B'\n", "'B'\nheading = 9\n"));

    changed(&text, |top| top["entity"][1]["plan"] = json!([{"do": "z"}, {"do": "a"}, {"do": "b"}]));
    changed(&text, |top| top["entity"][1]["plan"] = json!([{"do": "a"}, {"do": "b"}, {"do": "z"}]));
    changed(&text, |top| top["entity"][1]["plan"] = json!([]));
    changed(&text, |top| top["entity"][0]["set"]["members"] = json!([]));
    changed(&text, |top| top["odd key"] = json!({"a": "\"\n", "b": [[1], []]}));
}

#[test]
fn lists_in_brackets_and_dotted_keys_in_braces_can_be_changed() {
    let text = "entity = [{ name = 'A', set.a = 1 }, { name = 'B' }]\n";
    assert_eq!(
        changed(text, |top| top["entity"][0]["set"]["a"] = json!(2)),
        text.replace('1', "2")
    );
    changed(text, |top| top["entity"][0]["set"]["b"] = json!(2));
    assert!(changed(text, |top| top["entity"][0] = Value::Null).contains("{ name = 'B' }"));
}
