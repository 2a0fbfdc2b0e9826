import { test as base, expect } from '@playwright/test'
import { App, type Language } from './app.ts'
import { type Dsh, type DshOptions, startDsh, testPlugin } from './dsh.ts'
import type { ScriptedModel } from './model.ts'
import type { Session } from './session.ts'

interface TestFixtures {
  /** The browser's language, which DSH follows. For the theme and the size, use `colorScheme` and `viewport`. */
  language: Language
  /** The worker's DSH, running, with nothing scripted or recorded. A test that changes a setting puts it back. */
  dsh: Dsh
  model: ScriptedModel
  /** A blank session in a workspace of its own. */
  session: Session
  /** The test fails if the page throws. */
  app: App
}

interface WorkerFixtures {
  /** Files that set this get a DSH of their own. */
  dshOptions: DshOptions
  sharedDsh: Dsh
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  dshOptions: [{}, { scope: 'worker', option: true }],
  language: ['en', { option: true }],

  sharedDsh: [async ({ dshOptions }, use) => {
    const dsh = await startDsh({ ...dshOptions, plugins: [testPlugin('providers'), ...dshOptions.plugins ?? []] })
    await use(dsh)
    await dsh.dispose()
  }, { scope: 'worker', timeout: 600_000 }],

  dsh: async ({ sharedDsh }, use, testInfo) => {
    if (!sharedDsh.running) await sharedDsh.start()
    sharedDsh.model.reset()
    await use(sharedDsh)
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('DSH output', { body: sharedDsh.output })
  },

  model: ({ dsh }, use) => use(dsh.model),
  session: async ({ dsh }, use) => use(await dsh.session()),
  locale: ({ language }, use) => use(language === 'zh' ? 'zh-CN' : 'en-US'),

  app: async ({ page, language }, use) => {
    const errors: string[] = []
    page.on('pageerror', error => errors.push(error.stack ?? error.message))
    await use(new App(page, language))
    expect(errors).toEqual([])
  },
})

export { expect }
