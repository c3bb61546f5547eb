/** @import { Diagnostic, Exchanges, compare, extract, fold, inspect, intrinsics, needs, paste, pipeline, reference, reflect, validate } from "./generated/protocol.js" */
import start, { Engine as Core } from "./engine.js";

/** @typedef {ArrayBuffer | ArrayBufferView | string} Source A file: its bytes, or its text. */

/** @typedef {Record<string, boolean | number | bigint | string>} Constants Values of specialization constants, by `SpecId` or by name. */

/** @typedef {{ mark: compare.Mark, text: string, old: number | null, new: number | null, within: string }} DiffLine A line of a unified diff, with its number in each module, and the section or function that it is in. */

/** The methods that take files open them under this number and those below, out of the way of those that `ask` uses. */
const OWN_MODULE = 0xffffffff;

/** The errors that say a part of the reply is left out. */
const INCOMPLETE = ["report-limit", "bad-spec-value", "unknown-spec-id", "unknown-entry-point", "too-many-profiles", "bad-profile", "term-too-long"];

/** The errors that say a module's last instructions are lost. */
const CUT_OFF = ["truncated", "zero-word-count", "no-instructions", "bad-form", "bad-gzip"];

/** @type {Promise<unknown> | undefined} */
let started;

/**
 * Compiles the engine, the first time, and gives a new one.
 * @param {BufferSource | Response | URL} [wasm] `spvlens/engine_bg.wasm`, if a bundler has moved it.
 * @returns {Promise<Engine>}
 */
export async function load(wasm = new URL("engine_bg.wasm", import.meta.url)) {
  // Node cannot fetch a file. Asking it for its module this way keeps bundlers from looking for one.
  const host = /** @type {{ process?: { getBuiltinModule(name: string): { readFileSync(file: URL): BufferSource } } }} */ (/** @type {unknown} */ (globalThis));
  const source = () => (wasm instanceof URL && wasm.protocol === "file:" ? host.process?.getBuiltinModule("fs").readFileSync(wasm) : undefined) ?? wasm;
  try {
    await (started ??= start({ module_or_path: source() }));
  } catch (error) {
    started = undefined;
    throw error;
  }
  return new Engine();
}

/** Input that has errors, or a request that is refused. */
export class SpvlensError extends Error {
  /**
   * @param {string} message
   * @param {string} code
   * @param {Diagnostic[]} [diagnostics]
   */
  constructor(message, code, diagnostics = []) {
    super(message);
    this.name = "SpvlensError";
    /** The `RefusalCode` of a refused request, or the code of the error in the input. @readonly @type {string} */
    this.code = code;
    /** All that was found, warnings too, each with its place. @readonly @type {Diagnostic[]} */
    this.diagnostics = diagnostics;
  }
}

/**
 * @template {{ diagnostics: Diagnostic[] }} Reply
 * @param {Reply} reply
 * @param {string[]} [codes] If given, only the errors that have one of these are thrown.
 * @returns {Reply}
 */
function checked(reply, codes) {
  const error = reply.diagnostics.find((it) => it.severity === "error" && (codes?.includes(it.code) ?? true));
  if (error) throw new SpvlensError(error.message, error.code, reply.diagnostics);
  return reply;
}

/**
 * @param {Source} file
 * @returns {Uint8Array}
 */
function bytesOf(file) {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  throw new TypeError("a file is a string, an ArrayBuffer or a typed array");
}

/** @param {Constants} constants */
function specOf(constants) {
  return Object.entries(constants).map(([id, value]) => ({ id, value: String(value) }));
}

/** Made by {@link load}. A file is a module in any form: its bytes, or assembly or another text. */
export class Engine {
  /** @type {Core | undefined} */
  #core = new Core();

  /**
   * Any request that the page can make. Unlike the other methods, it gives a reply that has errors.
   * @template {keyof Exchanges} Kind
   * @param {Kind} kind
   * @param {Exchanges[Kind]["request"]} request
   * @param {Source} [file] For `open`, `extract`, `decompile`, `validate`, `survey`, `connect`, `export` and `decompress`.
   * @returns {Exchanges[Kind]["reply"]}
   */
  ask(kind, request, file) {
    if (!this.#core) throw new SpvlensError("this engine has been freed", "engine-freed");
    const reply = this.#core.answer({ [kind]: request }, file === undefined ? file : bytesOf(file));
    if (!(kind in reply)) throw new SpvlensError(String(reply.refused), String(reply.code));
    return /** @type {Exchanges[Kind]["reply"]} */ (reply[kind]);
  }

  /**
   * @param {Source} file Of any kind: a header, a log, a program, a cache, or a zip, tar or gzip of them.
   * @returns {{ modules: (extract.ExtractedModule & { file: Uint8Array })[], diagnostics: Diagnostic[] }} Each `file` is one that the
   * other methods take. A warning names each member that could not be searched.
   */
  extract(file) {
    const { modules, diagnostics, bytes } = checked(this.ask("extract", {}, bytesOf(file)));
    let end = 0;
    return { modules: modules.map((it) => ({ ...it, file: bytes.slice(end, (end += it.file_size)) })), diagnostics };
  }

  /**
   * @param {Source} file
   * @param {{ raw_ids?: boolean }} [options]
   * @returns {string} What spirv-dis prints.
   */
  disassemble(file, options) {
    return new TextDecoder().decode(this.#save(file, { ...options, format: "assembly" }));
  }

  /**
   * @param {string} text
   * @returns {Uint8Array} The binary, in which numeric ids keep their numbers.
   */
  assemble(text) {
    return this.#save(text, { format: "binary" });
  }

  /**
   * @param {Source} file
   * @param {{ entry?: string, names?: Record<number, string> }} [options] The entry point, and new names for variables and functions by their ids.
   * @returns {string} The module as GLSL. Its first line says so if it is for reading only.
   */
  decompile(file, { entry, names = {} } = {}) {
    const options = { entry, names: Object.entries(names).map(([id, name]) => ({ id: Number(id), name })) };
    return checked(this.ask("decompile", { options }, bytesOf(file))).text;
  }

  /**
   * @param {Source} file
   * @param {validate.Options} [options] The flags of spirv-val, as in `{ target_env: "vulkan1.3" }`.
   * @returns {validate.Validated} What is wrong with the file is in the reply, and is not thrown.
   */
  validate(file, options = {}) {
    return this.ask("validate", { options }, bytesOf(file));
  }

  /**
   * @param {Source} file
   * @param {needs.Host} [host]
   * @param {Constants} [constants]
   * @returns {needs.Needed} What is missing or invalid is in the reply, and is not thrown.
   */
  needs(file, host = {}, constants = {}) {
    return checked(this.ask("needs", { module: this.#open(file), host, spec: specOf(constants) }), INCOMPLETE);
  }

  /**
   * @param {Source} file
   * @param {Constants} [constants]
   * @returns {reflect.Reflected}
   */
  reflect(file, constants = {}) {
    return checked(this.ask("reflect", { module: this.#open(file), spec: specOf(constants) }));
  }

  /**
   * @param {Source[]} files Its stages, in any order.
   * @param {{ host?: needs.Host, constants?: Constants, entry_points?: string[] }} [options]
   * @returns {pipeline.Pipeline} Stages that do not fit or do not run are in the reply, and are not thrown.
   */
  pipeline(files, { host = {}, constants = {}, entry_points = [] } = {}) {
    return this.#withOpen(files, (modules) => checked(this.ask("pipeline", { modules, host, spec: specOf(constants), entry_points }), INCOMPLETE));
  }

  /**
   * @param {Source} before
   * @param {Source} after
   * @param {{ ignore_debug?: boolean, as_code?: boolean, context?: number }} [options] `context` is how many unmarked lines stand on each side of a change.
   * @returns {compare.Compared & { lines: DiffLine[] }} The summary, and the listing or the GLSL as a unified diff.
   */
  diff(before, after, { ignore_debug = false, as_code = false, context = 3 } = {}) {
    if (!(context >= 0)) throw new TypeError("context is a number of lines");
    const use = (/** @type {number[]} */ modules) => {
      const pair = { old: modules[0], new: modules[1], ignore_debug };
      const compared = this.ask("compare", { pair });
      return { ...compared, lines: compared.same ? [] : this.#unified(pair, as_code, Math.floor(context)) };
    };
    return this.#withOpen([before, after], use, true);
  }

  /**
   * @param {string} message From a validation layer, a driver or a linker.
   * @param {Source[]} [files] The modules that it may be about.
   * @returns {paste.Clue[]} A clue's `module` is its place among `files`.
   */
  explain(message, files = []) {
    const { clues } = this.#withOpen(files, (others) => this.ask("recognize", { text: message, others }));
    return clues.map((it) => ({ ...it, module: it.module === null ? null : OWN_MODULE - it.module }));
  }

  /**
   * @param {string | number} term
   * @returns {reference.Match[]} The best first.
   */
  query(term) {
    return checked(this.ask("search", { term: String(term) }), INCOMPLETE).matches;
  }

  /**
   * @param {string} signature
   * @param {string} [dialect] `clang`, `spir-1.2`, `spir-2.0` or `friendly`.
   * @returns {string}
   */
  mangle(signature, dialect = "clang") {
    return checked(this.ask("mangle", { text: signature, direction: "mangle", dialect })).symbol ?? "";
  }

  /**
   * @param {string} symbol
   * @param {string} [dialect] Without one, the likeliest.
   * @returns {string}
   */
  demangle(symbol, dialect) {
    return checked(this.ask("mangle", { text: symbol, direction: "demangle", dialect })).signature ?? "";
  }

  /**
   * @param {string} expression
   * @returns {fold.Folded} Its value and its bits are text, so all 64 bits are kept.
   */
  fold(expression) {
    return checked(this.ask("fold", { text: expression }));
  }

  /**
   * @param {string} shader
   * @param {Omit<intrinsics.Check, "text">} [options]
   * @returns {intrinsics.Checked}
   */
  intrinsics(shader, options) {
    return checked(this.ask("intrinsics", { ...options, text: shader }));
  }

  /** Lets its memory serve other engines. It cannot be used afterwards. */
  free() {
    this.#core?.free();
    this.#core = undefined;
  }

  /**
   * @param {Source} file
   * @param {boolean} [takesInvalid] Whether a module with errors will do, if all of it was read.
   */
  #open(file, module = OWN_MODULE, takesInvalid = false) {
    const opened = this.ask("open", { module }, file);
    const isWhole = opened.summary !== null && !opened.diagnostics.some((it) => it.severity === "error" && it.line !== undefined);
    checked(opened, takesInvalid && isWhole ? CUT_OFF : undefined);
    return module;
  }

  /**
   * @template Reply
   * @param {Source[]} files
   * @param {(modules: number[]) => Reply} use
   */
  #withOpen(files, use, takesInvalid = false) {
    try {
      return use(files.map((file, index) => this.#open(file, OWN_MODULE - index, takesInvalid)));
    } finally {
      files.forEach((_, index) => this.ask("close", { module: OWN_MODULE - index }));
    }
  }

  /**
   * @param {compare.Pair} pair
   * @param {boolean} as_code
   * @param {number} context
   */
  #unified(pair, as_code, context) {
    const [layout, lines] = [{ as_code, unified: true }, /** @type {DiffLine[]} */ ([])];
    const { hunks, line_count } = this.ask("list_hunks", { pair, layout });
    let next = 0;
    for (const [start, end] of hunks) {
      const stop = Math.min(end + context, line_count);
      for (next = Math.max(next, start - context); next < stop; ) {
        for (const { index, mark, cells, within } of this.ask("read_differences", { pair, layout, runs: [[next, stop]] }).lines) {
          const text = (cells[1] ?? cells[0])?.pieces.map((it) => it.token.text).join("") ?? "";
          lines.push({ mark, text, old: cells[0]?.number ?? null, new: cells[1]?.number ?? null, within });
          next = index + 1;
        }
      }
    }
    return lines;
  }

  /**
   * @param {Source} file
   * @param {inspect.Save} request
   */
  #save(file, request) {
    const [module, pieces] = [this.#open(file), /** @type {Uint8Array[]} */ ([])];
    for (let start = /** @type {number | null} */ (0); start !== null; ) {
      const { bytes, next } = this.ask("save", { ...request, module, start });
      pieces.push(bytes);
      start = next;
    }
    const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
    return whole;
  }
}
