import { open } from 'node:fs/promises'

export const inject = ['connection']

const crash = () => process.kill(process.pid, 'SIGKILL')

/** Makes DSH itself fail on request. It knows nothing of Great Plan. */
export async function apply(ctx) {
  const file = await open(import.meta.filename)
  const fileHandle = Object.getPrototypeOf(file)
  await file.close()

  let undo = []
  let gate

  function wrap(owner, method, wrapper) {
    const original = owner[method]
    if (typeof original !== 'function') throw new Error(`DSH has no method ${method} there.`)
    owner[method] = function (...args) {
      return wrapper(() => original.apply(this, args), args)
    }
    const restore = () => { owner[method] = original }
    undo.push(restore)
    return restore
  }

  /** A path starts at a service, or at `agent`, which stands for every agent. */
  function locate({ path }) {
    const [root, ...names] = path.split('.')
    const method = names.pop()
    const start = root === 'agent' ? Object.getPrototypeOf(ctx.get('agents').list()[0]) : ctx.get(root)
    return [names.reduce((owner, name) => owner[name], start), method]
  }

  const faults = {
    /** Every durable write ends in a sync, so this can stop the host in each state that its disk goes through. */
    crashAtWrite({ count }) {
      wrap(fileHandle, 'sync', proceed => --count === 0 ? crash() : proceed())
    },

    failWrites() {
      wrap(fileHandle, 'sync', () => Promise.reject(new Error('The disk is full.')))
    },

    /** Fails calls until `clear`; with `afterwards`, only once they have had their effect. */
    fail({ afterwards, ...where }) {
      wrap(...locate(where), proceed => {
        if (afterwards) proceed()
        throw new Error(`Injected failure of ${where.path}.`)
      })
    },

    ignore(where) {
      wrap(...locate(where), () => {})
    },

    /** Keeps the next call from returning until `clear`. */
    hold(where) {
      gate = { reached: Promise.withResolvers(), released: Promise.withResolvers() }
      const { reached, released } = gate
      undo.push(released.resolve)
      const restore = wrap(...locate(where), async proceed => {
        restore()
        const result = await proceed()
        reached.resolve()
        await released.promise
        return result
      })
    },

    held: () => gate.reached.promise,

    clear() {
      for (const step of undo.toReversed()) step()
      undo = []
    },
  }

  const handle = async (name, payload) => ({ ok: true, value: await faults[name](payload) ?? null })
  ctx.connection.rpc.handle('/faults', handle, { authority: 'loopback' })
}
