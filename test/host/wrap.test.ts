import { Context } from '@deepseek-ai/cordis'
import { expect, test } from 'vitest'
import { shieldDefaultModel } from '../../host/dsh/session/default-model.ts'
import { withConfig } from '../../host/dsh/runtime/wrap.ts'

test('unloading leaves a wrapper that another plugin put around our default-model shield', async () => {
  const calls = []
  class DefaultModel {
    async saveSelection() {
      calls.push('saved')
    }
  }
  const root = new Context()
  const service = new DefaultModel()
  root.provide('agentDefaultModel', service)
  let keepingDefault
  const plugin = await root.plugin(ctx => {
    keepingDefault = shieldDefaultModel(ctx)
  })
  await new Promise(resolve => setImmediate(resolve))
  await keepingDefault(() => service.saveSelection())
  expect(calls).toEqual([])

  const ours = DefaultModel.prototype.saveSelection
  DefaultModel.prototype.saveSelection = function () {
    calls.push('theirs')
    return ours.call(this)
  }
  await plugin.dispose()
  await keepingDefault(() => service.saveSelection())
  expect(calls).toEqual(['theirs', 'saved'])
})

test('a lent config reaches a service with private fields, and no call beside it', async () => {
  class Engine {
    #config = 'own'
    get config() {
      return this.#config
    }
    async read() {
      await Promise.resolve()
      return [this.config, this.#config]
    }
  }
  const engine = new Engine()
  let ctx
  const plugin = await new Context().plugin(given => {
    ctx = given
  })
  expect(await Promise.all([withConfig(ctx, engine, 'lent', () => engine.read()), engine.read()])).toEqual([
    ['lent', 'own'],
    ['own', 'own'],
  ])
  await plugin.dispose()
  expect(Object.getOwnPropertyNames(engine)).toEqual([])
})
