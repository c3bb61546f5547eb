// What wasm-bindgen makes of `../src/lib.rs`. Its own declarations would say `any`.

export default function start(from: { module_or_path: BufferSource | Response | URL }): Promise<unknown>;

export class Engine {
  answer(request: unknown, bytes?: Uint8Array): Record<string, unknown>;
  free(): void;
}
