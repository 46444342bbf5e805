//! Spellings of TypeScript and JavaScript imports, and text that only looks like one.

use super::expect;
use crate::support::Repo;

#[test]
fn regular_expressions_and_division_hide_and_invent_nothing() {
    expect(
        r#"
        --- a.ts
        --- main.ts
        const quote = /['"`/]/g; require('./a') // edge: a.ts
        const half = total! / 2, a = require('./a'), rest = i++ / 2 // edge: a.ts
        if (ok) /require('.\/a')/.test(text)
        const mean = (a + b) / require('./a').count / list[0] / 2 // edge: a.ts
        const share = stats.in / require('./a') / 2 // edge: a.ts
        const odd = size > /'/.lastIndex; require('./a') // edge: a.ts
        const slashes = /\/*/, url = 'http://host'; require('./a') // edge: a.ts
        /* require('./a') */
        "#,
    );
}

#[test]
fn only_the_fields_of_a_template_are_code() {
    expect(
        r#"
        --- a.ts
        --- main.ts
        const page = `
        import a from './a'
        \${require('./a')} \`
        ${items.map(item => { return `${require('./a')}'` })} // edge: a.ts
        `
        await import(`./a`) // edge: a.ts dynamic
        await import(`./${name}`)
        await import('./a' + name)
        "#,
    );
}

#[test]
fn type_parameters_are_not_elements() {
    expect(
        r#"
        --- a.ts
        --- main.tsx
        const same = <T,>(value: T) => require('./a') // edge: a.ts
        const bound = <T extends object>(value: T) => require('./a') // edge: a.ts
        type Pick = <T>(value: T) => import('./a').Picked<T> // edge: a.ts type
        const less = a < b && require('./a') > c // edge: a.ts
        const view = <List<Item> title="it's" render={() => require('./a')}> {// edge: a.ts
          }
          Don't import a from './a' <b>(require('./a'))</b> http://host `
        </List>
        export * from './a' // edge: a.ts
        --- cast.ts
        const cast = <Options>require('./a') // edge: a.ts
        "#,
    );
}

#[test]
fn statements_need_no_semicolons_or_spaces() {
    expect(
        r#"
        --- a.ts
        --- main.ts
        import{a}from"./a";export*from"./a" // edge: a.ts
        import './a' // edge: a.ts
        (start)()
        import as, { from } from './a' // edge: a.ts
        import type from './a' // edge: a.ts
        import type from from './a' // edge: a.ts type
        import { type as } from './a' // edge: a.ts type
        import { type as as } from './a' // edge: a.ts
        export { local }
        from('./a')
        export { // edge: a.ts
          default as import, /* } */ 'a-b' as c,
        }
          from
          './a'
        "#,
    );
}

#[test]
fn keywords_used_as_names_are_not_imports() {
    expect(
        "
        --- a.ts
        --- main.ts
        const rules = { import: './a', export: true, require: './a' }
        loader.import('./a'); loader?.require('./a'); require.resolve('./a')
        chain
          // why
          .import('./a')
        class Store { import(path: string) {} #require(path = './a') { this.#require('./a') } }
        interface Rights {
          import
          export
          from: string
        }
        import Alias = Space.Member
        console.log(import.meta.url)
        --- translations/de.ts
        <?xml version='1.0'?>
        <TS><source>Could not import the file</source></TS>
        ",
    );
}

#[test]
fn import_calls_are_types_only_in_type_positions() {
    expect(
        "
        --- a.ts
        --- main.ts
        let module: typeof import('./a') // edge: a.ts type
        const routes = { page: import('./a') } // edge: a.ts dynamic
        const chosen = ok ? null : import('./a') // edge: a.ts dynamic
        const actual = await load<typeof import('./a')>('x') // edge: a.ts type
        const name = (await import('./a')).name // edge: a.ts dynamic
        import('./a').then(start) // edge: a.ts dynamic
        type Both = Map<string, import('./a').Item> // edge: a.ts type
        ",
    );
}

#[test]
fn line_endings_and_encodings_change_nothing() {
    let source = "#!/usr/bin/env node\n// é\nimport {\n  a, // one\n} from './a'\nrequire('./b')\n";
    let utf16 = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [source.replace('\n', "\r\n"), source.replace('\n', "\r"), source.replace(' ', "\u{a0}")];
    let repo = Repo::new("--- a.ts\n--- b.ts");
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        repo.write("main.js", bytes);
        assert_eq!(Vec::from_iter(repo.edges()), ["main.js:3 a.ts static", "main.js:6 b.ts static"]);
    }
}

#[test]
fn only_calls_in_functions_are_local() {
    Repo::new(
        "
        --- layerlint.toml
        [[forbid]]
        name = 'top'
        from = 'main'
        to = 'a'
        skip = 'local'
        --- a.js
        --- main.js
        const lazy = () => import('./a')
        class Cart { total() { return require('./a') } }
        if (debug) { require('./a') } // expect: top
        ",
    )
    .expect_findings();
}
