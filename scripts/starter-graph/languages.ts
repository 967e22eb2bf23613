import * as linguist from "linguist-languages";
import { entity, type Fact, facts, type Relation } from "./graph.ts";

const EXTENSION: Relation = {
  label: "most common file extension",
  description: "usual ending of the names of the language's source files",
  complete: true,
  // Languages share extensions: .pl is Perl's and Prolog's.
  identifying: false,
};

// Linguist lists whatever it must recognise, such as .cgi for Python, and its first entry is not always the usual one
// (.6pl for Raku). These are the languages whose first entry is the convention.
const LANGUAGES = `ActionScript, AngelScript, ANTLR, AspectJ, AutoHotkey, AutoIt, Ballerina, C#, C++, Chapel, ChucK,
  Clojure, CodeQL, ColdFusion, Common Workflow Language, Crystal, Cuda, Cython, Dafny, DataWeave, Eiffel, Elixir,
  Elvish, Emacs Lisp, Erlang, F#, Fantom, Faust, Fennel, FreeMarker, Futhark, Game Maker Language, GAMS, GDScript,
  Gherkin, Gosu, Hare, Haskell, Haxe, HolyC, Idris, Inno Setup, Isabelle, JavaScript, Julia, Koka, Kotlin, LilyPond,
  LiveScript, Logtalk, LOLCODE, Markdown, MAXScript, METAFONT, MetaPost, MiniZinc, Modelica, Motoko, Nemerle, Nextflow,
  Nushell, Objective-C, Objective-C++, OCaml, OpenQASM, OpenSCAD, Pascal, Perl, PowerShell, Processing, Prolog,
  Promela, Puppet, PureBasic, PureScript, Pyret, Python, Q#, QuakeC, Racket, Ragel, Ren'Py, ReScript, Ruby, Rust,
  Scheme, Smalltalk, Smarty, Solidity, SourcePawn, Squirrel, SuperCollider, SystemVerilog, TypeScript, TypeSpec, Typst,
  UnrealScript, VBScript, Verilog, Visual Basic .NET, Vyper, Yacc`.split(/,\s+/);

export function languageFacts(): Fact[] {
  const known: { name: string; extensions?: readonly string[] }[] = Object.values(linguist);
  return LANGUAGES.flatMap((name) => {
    const extension = known.find((language) => language.name === name)?.extensions?.[0];
    if (!extension) throw new Error(`linguist-languages has no extension for ${name}.`);
    return facts(
      entity("computer language", name, "computer language"),
      EXTENSION,
      entity("file extension", extension, "file extension", [extension.slice(1)]),
    );
  });
}
