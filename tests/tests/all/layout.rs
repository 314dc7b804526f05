//! The source keeps to the layout that `docs/architecture.md` draws.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use syn::visit::Visit;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

type ItemPath = Vec<String>;

/// Each file of a crate, by the path of its module.
struct Crate(BTreeMap<ItemPath, Source>);

#[derive(Default)]
struct Source {
    file: PathBuf,
    /// Every path that is imported or written out, made absolute.
    mentions: Vec<ItemPath>,
    /// The names that its `use` items bind, with their absolute paths.
    imports: BTreeMap<String, ItemPath>,
    /// Whether it has items of its own, beside `mod` and `use`.
    has_code: bool,
}

struct Scan<'a> {
    module: ItemPath,
    children: BTreeSet<String>,
    source: &'a mut Source,
}

impl Scan<'_> {
    /// `None` for a path into another crate.
    fn absolute(&self, path: &[String]) -> Option<ItemPath> {
        let ups = path.iter().take_while(|part| *part == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "super" => Some([&self.module[..self.module.len() - ups], &path[ups..]].concat()),
            first if self.children.contains(first) => Some([&self.module, path].concat()),
            _ => None,
        }
    }

    fn import(&mut self, prefix: ItemPath, tree: &syn::UseTree, is_reexport: bool) {
        let with = |name: &syn::Ident| [&prefix[..], &[name.to_string()]].concat();
        let (path, name) = match tree {
            syn::UseTree::Path(step) => {
                return self.import(with(&step.ident), &step.tree, is_reexport);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.import(prefix.clone(), tree, is_reexport));
            }
            syn::UseTree::Glob(_) => (prefix.clone(), "*".to_owned()),
            syn::UseTree::Name(leaf) => (with(&leaf.ident), leaf.ident.to_string()),
            syn::UseTree::Rename(leaf) => (with(&leaf.ident), leaf.rename.to_string()),
        };
        if let Some(path) = self.absolute(&path) {
            self.source.imports.insert(name, path.clone());
            self.source.mentions.extend((!is_reexport).then_some(path));
        }
    }
}

impl Visit<'_> for Scan<'_> {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Vec::new(), &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        syn::visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let parts: ItemPath = path.segments.iter().map(|part| part.ident.to_string()).collect();
        if parts.len() > 1 {
            self.source.mentions.extend(self.absolute(&parts));
        }
        syn::visit::visit_path(self, path);
    }
}

impl Crate {
    fn read(name: &str) -> Self {
        let folder = root().join(name).join("src");
        let mut sources = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&folder) {
            let file = entry.unwrap().into_path();
            if file.extension().is_none_or(|ending| ending != "rs") || file.ends_with("main.rs") {
                continue;
            }
            let stem = file.strip_prefix(&folder).unwrap().with_extension("");
            let parts = stem.iter().map(|part| part.to_str().unwrap().to_owned());
            let module: ItemPath = parts.filter(|part| part != "mod" && part != "lib").collect();
            let syntax = syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap();
            let mut source = Source { file, ..Source::default() };
            let mut children = BTreeSet::new();
            for item in &syntax.items {
                match item {
                    syn::Item::Mod(child) => _ = children.insert(child.ident.to_string()),
                    syn::Item::Use(_) => {}
                    _ => source.has_code = true,
                }
            }
            Scan { module: module.clone(), children, source: &mut source }.visit_file(&syntax);
            sources.insert(module, source);
        }
        Self(sources)
    }

    /// The module of the file that defines an item, however it is re-exported.
    fn home_of(&self, path: &[String]) -> ItemPath {
        let len = (0..=path.len()).rfind(|&len| self.0.contains_key(&path[..len])).unwrap();
        match path.get(len).and_then(|name| self.0[&path[..len]].imports.get(name)) {
            Some(origin) if origin[..] != path[..=len] => {
                self.home_of(&[origin, &path[len + 1..]].concat())
            }
            _ => path[..len].to_vec(),
        }
    }

    /// Each file's module, with those of the other files whose items it uses.
    fn uses(&self) -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
        let uses = |(module, source): (&ItemPath, &Source)| {
            let homes = source.mentions.iter().map(|path| self.home_of(path));
            (module.clone(), homes.filter(|home| home != module && self.0[home].has_code).collect())
        };
        self.0.iter().map(uses).collect()
    }
}

/// The engine's parts, from the bottom up, as the first column of the manual's diagram gives them.
fn layers() -> Vec<ItemPath> {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let diagram = page.lines().skip_while(|line| *line != "engine/src/").skip(1);
    let names = diagram
        .take_while(|line| line.starts_with("  "))
        .filter_map(|line| line.split_whitespace().next());
    let path = |name: &str| {
        name.trim_end_matches(".rs").split_terminator('/').map(str::to_owned).collect()
    };
    names.map(path).collect()
}

#[test]
fn each_part_of_the_engine_uses_only_those_above_it_in_the_diagram() {
    let layers = layers();
    let level = |module: &ItemPath| {
        let level = layers.iter().rposition(|layer| module.starts_with(layer));
        level.unwrap_or_else(|| panic!("the diagram lacks {module:?}"))
    };
    let uses = Crate::read("engine").uses();
    assert!(
        uses[&["search", "bfs"].map(String::from)[..]]
            .contains(&["check", "replay"].map(String::from)[..])
    );
    assert!(layers.iter().all(|layer| uses.contains_key(layer)), "{layers:?}");
    for (module, used) in &uses {
        for other in used {
            assert!(level(other) <= level(module), "{module:?} uses {other:?}");
        }
    }
}

#[test]
fn a_batch_knows_no_flags() {
    let cli = Crate::read("cli");
    let batch: Vec<_> = cli
        .uses()
        .into_iter()
        .filter(|(module, _)| module.starts_with(&["batch".into()]))
        .collect();
    assert!(batch.len() > 10);
    for (module, used) in batch {
        assert!(used.iter().all(|other| other[0] != "commands"), "{module:?} uses {used:?}");
        assert!(!std::fs::read_to_string(&cli.0[&module].file).unwrap().contains("clap"));
    }
}

#[test]
fn no_files_form_a_circle_in_any_crate() {
    for name in ["engine", "problems", "cli"] {
        let mut uses = Crate::read(name).uses();
        assert!(uses.values().map(BTreeSet::len).sum::<usize>() > 50);
        // Files that use none of the others are taken away until only circles could be left.
        while let Some(leaf) =
            uses.iter().find(|(_, used)| used.is_empty()).map(|leaf| leaf.0.clone())
        {
            uses.remove(&leaf);
            uses.values_mut().for_each(|used| _ = used.remove(&leaf));
        }
        assert!(uses.is_empty(), "{name}: {uses:#?}");
    }
}

#[test]
fn only_three_files_know_of_the_cluster_feature() {
    let sources = ["engine", "cli"].into_iter().flat_map(|name| Crate::read(name).0);
    let knows = |source: &Source| {
        std::fs::read_to_string(&source.file).unwrap().contains(r#"feature = "cluster""#)
    };
    let modules: Vec<_> =
        sources.filter(|source| knows(&source.1)).map(|source| source.0.join("::")).collect();
    assert_eq!(modules, ["", "plugin::link", "search"]);
}

/// The methods of the game traits that have a default and are no rule or guess, which makes them hooks.
pub(crate) fn hooks() -> Vec<String> {
    const RULES: [&str; 6] =
        ["horizon", "budget", "moves_again", "features", "longest_plan", "position_of"];
    let engine = Crate::read("engine");
    let mut hooks = Vec::new();
    for (_, source) in engine.0.iter().filter(|(module, _)| module.starts_with(&["game".into()])) {
        for item in syn::parse_file(&std::fs::read_to_string(&source.file).unwrap()).unwrap().items
        {
            let syn::Item::Trait(item) = item else { continue };
            for item in item.items {
                if let syn::TraitItem::Fn(method) = item
                    && method.default.is_some()
                    && !RULES.iter().any(|rule| method.sig.ident == rule)
                {
                    hooks.push(method.sig.ident.to_string());
                }
            }
        }
    }
    hooks
}
