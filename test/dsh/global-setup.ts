/** Installs DSH once, before Vitest starts its workers. */
export async function setup(): Promise<void> {
  await import('./release.ts')
}
