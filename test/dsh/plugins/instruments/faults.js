import { readdirSync, statSync } from 'node:fs'
import files, { open } from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { watchSteps } from './steps.js'

const crash = () => process.kill(process.pid, 'SIGKILL')

/** Differs whenever a restart would find something else in DSH's logs and storage. Nothing reads a temporary file. */
function diskState(home) {
  const entries = ['sessions', 'storages'].flatMap(name =>
    readdirSync(join(home, name), { recursive: true, withFileTypes: true }),
  )
  return entries
    .filter(({ name }) => !name.endsWith('.tmp'))
    .map(entry => {
      const path = join(entry.parentPath, entry.name)
      const { ino, size } = (entry.isFile() && statSync(path, { throwIfNoEntry: false })) || {}
      return `${path} ${ino} ${size}`
    })
    .join()
}

/** Makes DSH itself fail on request. Every fault lasts until `clear`. */
export async function createFaults(ctx) {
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
    const restore = () => {
      owner[method] = original
    }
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

  return {
    /**
     * Every durable write ends in a sync, so this can stop the host in each state that its disk goes through. One write
     * may sync a file and several folders, so only the syncs that find a new state are counted.
     */
    crashAtWrite({ count }) {
      let last
      wrap(fileHandle, 'sync', proceed => {
        const state = diskState(process.env.DSH_HOME)
        if (state !== last && --count === 0) crash()
        last = state
        return proceed()
      })
    },

    /** Kills DSH at a step of the next hand-off. steps.js names them. */
    crashAtStep({ step }) {
      watchSteps(ctx, { wrap, undo, armed: step, kills: true, reach: reached => reached === step && crash() })
    },

    /** Fails a step of the next hand-off, or with `always` of every one. */
    failAtStep({ step, always }) {
      let spent = false
      const reach = reached => {
        if (reached !== step || spent) return
        spent = !always
        throw new Error(`Injected failure at ${step}.`)
      }
      watchSteps(ctx, { wrap, undo, armed: step, kills: false, reach })
    },

    /** Makes a service look absent to whoever asks for it by `ctx.get`. */
    hide({ service }) {
      wrap(Object.getPrototypeOf(ctx.reflect), 'get', (proceed, [name]) => (name === service ? undefined : proceed()))
    },

    failWrites() {
      wrap(fileHandle, 'sync', () => Promise.reject(new Error('The disk is full.')))
    },

    /** Fails the writes of DSH's storage, and not those of its logs. */
    failSaves() {
      wrap(fileHandle, 'writeFile', (proceed, [data]) =>
        /^\{\n  "(version|unit)"/.test(data) ? Promise.reject(new Error('The disk is full.')) : proceed(),
      )
    },

    /** Fails the step that gives a file this name, or kills DSH there. */
    atRename({ to, kills }) {
      undo.push(syncBuiltinESMExports)
      wrap(files, 'rename', (proceed, [, target]) => {
        if (String(target) !== to) return proceed()
        return kills ? crash() : Promise.reject(new Error('The disk is full.'))
      })
      syncBuiltinESMExports()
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
}
