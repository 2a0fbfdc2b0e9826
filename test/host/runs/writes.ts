/** Lets a test see, and fail, each change that the host makes to a file. Import this before the host's code. */
import { vi } from 'vitest'

const state = vi.hoisted(() => ({ listener: undefined }))

/** `listener` gets the kind of call and the path just before each change. If it throws, the change fails. */
export function beforeFileChange(listener: ((call: string, path: string) => void) | undefined): void {
  state.listener = listener
}

vi.mock('node:fs/promises', async original => {
  const real = await original()
  const watched = call => [
    call,
    async (...args) => {
      state.listener?.(call, String(args[call === 'rename' ? 1 : 0]))
      return real[call](...args)
    },
  ]
  return { ...real, ...Object.fromEntries(['writeFile', 'rename', 'unlink', 'mkdir', 'rmdir'].map(watched)) }
})
