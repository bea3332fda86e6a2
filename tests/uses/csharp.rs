use super::{check, relatives};
use crate::support::Tree;

const MODELS: &str = "//- Models.cs
namespace Shop;
public interface ISaver { void Save(); }
public class Cart : ISaver {
    public int Total { get; set; }
    public void Save() {}
}
public class Draft {
    public int Total { get; set; }
    public Cart Cart { get; }
    public void Save() {}
}
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        r#"{MODELS}//- Store.cs
namespace Shop;
record Pair(Cart First, Draft Second);
class Store<T>(Cart given) where T : Draft {{
    readonly Dictionary<string, List<Cart>> byId = new();
    Draft? Latest {{ get; }}
    Task<Cart> Load() => null;
    async void Run(T bounded, ISaver saver, Pair pair, HttpClient foreign, object any, params Draft[] drafts) {{
        given.Save(); // @Cart.Save
        this.Latest?.Save(); // @Draft.Save
        Latest!.Cart.Save(); // @Cart.Save
        bounded.Save(); // @Draft.Save
        saver.Save(); // @Cart.Save~
        pair.Second.Save(); // @Draft.Save
        drafts[0].Save(); // @Draft.Save
        foreign.Save();
        Unknown().Save(); // @Cart.Save? @Draft.Save?
        (await Load()).Save(); // @Cart.Save
        foreach (var each in byId["a"]) each.Save(); // @Cart.Save
        byId["a"].Where(each => true).ToList()
            .ForEach(each => each.Save()); // @Cart.Save
        if (any is Draft found) found.Save(); // @Draft.Save
        Action action = given.Save; // @Cart.Save
        var text = $"{{given.Total}}"; // @Cart.Total
        var made = new Draft {{ Total = 1 }}; // @Draft.Total
        {{
            var given = made;
            given.Save(); // @Draft.Save
        }}
    }}
}}
"#
    ));
}

#[test]
fn overloads_default_arguments_and_base_calls_are_told_apart() {
    check(
        "//- Box.cs
class Box {
    public void Put(int a) {}
    public virtual int Size() => 1;
}
class Crate : Box {
    public void Put(int a, int b, int c = 0) {}
    public override int Size() => base.Size(); // @Box.Size
    void Fill() {
        Put(1); // @Box.Put
        Put(1, 2); // @Crate.Put
        this.Size(); // @Crate.Size
    }
}
",
    );
}

#[test]
fn extension_methods_are_found_by_their_receivers() {
    check(&format!(
        "{MODELS}//- Extensions.cs
namespace Shop;
public static class Savers {{ public static Cart Tidy(this ISaver saver) => null; }}
public static class Drafts {{ public static void Tidy(this Draft draft) {{}} }}
public static class Lists {{ public static void Pad<T>(this IEnumerable<T> items, int count) {{}} }}
//- Use.cs
namespace Shop;
class Use {{
    void Run(Cart cart, Draft draft, List<int> numbers) {{
        cart.Tidy().Save(); // @Savers.Tidy @Cart.Save
        draft.Tidy(); // @Drafts.Tidy
        Drafts.Tidy(draft); // @Drafts.Tidy
        numbers.Pad(1); // @Lists.Pad?
    }}
}}
"
    ));
}

#[test]
fn the_parts_of_a_class_share_members_and_supertypes() {
    let fixture = format!(
        "{MODELS}//- Page.cs
namespace Shop;
public partial class Page : Foreign, ISaver {{
    void Show() {{ this.Draw(); }} // @Page.Draw
}}
//- Page.Drawing.cs
namespace Shop;
public partial class Page {{
    private void Draw() {{}}
    public void Save() {{}}
}}
"
    );
    check(&fixture);
    assert_eq!(relatives(&fixture, "Page.Save").1, ["ISaver.Save"]);
}

#[test]
fn a_property_with_the_name_of_its_type_does_not_hide_the_type() {
    check(
        "//- Size.cs
enum Size { Large }
//- Shirt.cs
class Shirt {
    Size Size { get; } // @Size.cs::Size
    bool Fits(Shirt other) =>
        other.Size ==
        Size.Large; // @Size.cs::Size?
}
",
    );
}

#[test]
fn an_attribute_is_used_by_its_short_name() {
    check(
        "//- Audit.cs
class AuditAttribute : Attribute {}
[Audit] // @AuditAttribute?
class Page {}
",
    );
}

#[test]
fn every_branch_of_a_condition_is_read() {
    check(
        "//- Cart.cs
class Cart {
    int Save() => 1;
#if FAST
    void Quick() { Save(); } // @Cart.Save
#elif SMALL
    void Little() { Save(); } // @Cart.Save
#else
    void Slow() { Save(); } // @Cart.Save
#endif
    void Run() {
        Slow(); // @Cart.Slow
        Print(
#if FAST
            1
#else
            Save() // @Cart.Save
#endif
        );
    }
}
",
    );
}

#[test]
fn a_projects_settings_open_namespaces() {
    let fixture = r#"//- Lib/Store.cs
namespace Lib;
public interface IStore { void Put(); }
//- Own/Own.csproj
<Project><ItemGroup><Using Include="Lib" /></ItemGroup></Project>
//- Own/First.cs
class First : IStore { public void Put() {} }
//- Shared/Directory.Build.props
<Project><ItemGroup><Using Include="Lib"/></ItemGroup></Project>
//- Shared/Inner/Inner.csproj
<Project />
//- Shared/Inner/Second.cs
class Second : IStore { public void Put() {} }
//- Other/Other.csproj
<Project><ItemGroup><Using Include="Lib" Alias="L" /></ItemGroup></Project>
//- Other/Third.cs
class Third : IStore { public void Put() {} }
"#;
    assert_eq!(relatives(fixture, "IStore.Put").0, ["First.Put", "Second.Put"]);
}

#[test]
fn a_property_in_another_part_does_not_hide_a_type() {
    check(
        "//- State.cs
namespace N;
enum State { Open }
//- First.cs
namespace N;
partial class Door { public State State { get; } } // @State.cs::State
//- Second.cs
namespace N;
partial class Door { State last; } // @State.cs::State @Door.State!
",
    );
}

#[test]
fn a_call_is_no_use_of_a_property_that_holds_a_plain_value() {
    check(
        "//- a.cs
class Condition { public bool IsRequired { get; set; } public Action Check { get; set; } }
class Migration {
    void Up(Library.Builder builder) {
        builder.Entity(entity => entity.IsRequired()); // @Condition.IsRequired!
        builder.Entity(entity => entity.Check()); // @Condition.Check?
    }
}
",
    );
}

#[test]
fn a_pragma_is_no_part_of_a_signature() {
    let tree =
        Tree::new("//- a.cs\npublic class Door\n#pragma warning disable CA1001\n    : IThing\n{\n    int open;\n}\n");
    let map = tree.stdout(&["map"]);
    assert!(map.contains("class Door : IThing") && !map.contains("pragma"), "{map}");
}
