import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** The primitives import CSS modules, which only Vite can load. */
const server = { deps: { inline: [/@deepseek-ai\/dsh-client-ui-/] } }

const define = { __GREAT_PLAN_CSS__: '""' }

const web = {
  include: ['test/web/**/*.test.{ts,tsx}'],
  environment: 'jsdom',
  setupFiles: ['test/web/setup.ts'],
  server,
  testTimeout: 30_000,
}

const STORIES = 'test/web/stories.test.tsx'

/** DSH has React 18, and later releases 19. There every story is drawn, and the tests of focus and portals run. */
const ON_REACT_19 = [STORIES, 'test/web/{dialog,entries}.test.tsx']

const onDsh = { globalSetup: 'test/dsh/global-setup.ts', testTimeout: 60_000, hookTimeout: 180_000 }

export default defineConfig({
  test: {
    // Vitest would leave a core idle, which on two cores is half. A test on DSH also spends a third of its time waiting.
    maxWorkers: Math.min(availableParallelism() + 1, 4),
    // They do not extend this file, or its number of workers would override the command line's.
    projects: [
      {
        test: { name: 'host', include: ['test/host/**/*.test.ts', 'test/dsh/*.test.ts'], testTimeout: 90_000 },
      },
      { test: { ...onDsh, name: 'port', include: ['test/port/**/*.test.ts'] } },
      { test: { ...onDsh, name: 'real', include: ['test/real/**/*.test.ts'] } },
      // Loading jsdom and React for each file would take longer than most files' tests.
      { define, test: { ...web, name: 'web-react-18', exclude: [STORIES], isolate: false } },
      // The last story stays on the page, so these share it with no other file.
      { define, test: { ...web, name: 'stories-react-18', include: [STORIES] } },
      {
        define,
        resolve: { alias: [{ find: /^(react|react-dom)(?=$|\/)/, replacement: '$1-19' }] },
        test: {
          ...web,
          name: 'web-react-19',
          include: ON_REACT_19,
          setupFiles: ['test/react-19.ts', 'test/web/setup.ts'],
        },
      },
    ],
  },
})
