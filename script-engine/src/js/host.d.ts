/** The functions of `host_functions.rs`. */
export interface Host {
  math: Record<string, (...numbers: number[]) => number>;
  below(bound: number): number;
  now(): number;
  /** Null stands for everyone. */
  tell(seats: unknown[] | null, event: unknown, isMeant: boolean): void;
  show(viewer: unknown, frames: unknown): void;
  log(text: string): void;
  isLogged(): boolean;
}
