import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { forecast } from '../../../test/web/advice-fixtures.ts'
import * as fixtures from '../../../test/web/fixtures.ts'
import { advise } from '../../plan/advice.ts'
import type { Forecast } from '../../plan/forecast.ts'
import { Routes } from './Routes.tsx'

function outlook(change: Partial<Forecast> = {}) {
  const changed = { ...forecast, ...change }
  return { forecast: changed, advice: advise(changed) }
}

const meta = {
  component: Routes,
  args: {
    data: fixtures.dialogData(),
    outlook: outlook(),
    model: fixtures.flash,
    mode: 'summary',
    disabled: false,
    onModeChange: fn(),
    onChoose: fn(),
  },
} satisfies Meta<typeof Routes>

export default meta
type Story = StoryObj<typeof meta>

const uncached = outlook({ cached: 0, cacheMiss: 'otherModel' })

export const Cached: Story = {}
export const SmallHistory: Story = {
  args: {
    outlook: outlook({ cached: 0, tokens: { 'in-place': 11_000, 'instant': 10_400, 'summary': 9300, 'fresh': 8900 } }),
  },
}
export const Estimating: Story = { args: { outlook: undefined } }
export const NothingToHide: Story = {
  args: {
    mode: 'instant',
    outlook: outlook({
      instantHidesNothing: true,
      tokens: { ...forecast.tokens, instant: forecast.tokens['in-place'] },
    }),
  },
}
export const AnotherModel: Story = { args: { mode: 'instant', outlook: uncached } }
export const AnotherModeChosen: Story = { args: { outlook: uncached } }
export const LargePlan: Story = {
  args: {
    data: { ...meta.args.data, phases: { count: 5, done: 0, checked: 5 } },
    outlook: outlook({ plan: { tokens: 2400, phases: 5, files: 30 } }),
  },
}
export const HistoryDoesNotFit: Story = {
  args: {
    model: fixtures.small,
    outlook: outlook({ ...uncached.forecast, contextWindow: fixtures.small.contextWindow }),
  },
}
export const PastTheThreshold: Story = { args: { outlook: outlook({ threshold: 50_000 }) } }
export const NothingFits: Story = {
  args: { model: { ...fixtures.small, contextWindow: 8000 }, outlook: outlook({ contextWindow: 8000 }) },
}
export const ImagesInTheWay: Story = {
  args: {
    data: fixtures.dialogData({ historyHasImages: true }),
    outlook: outlook({ obstacle: 'images' }),
    imagesInTheWay: true,
  },
}
export const PlannedWithoutThinking: Story = {
  args: { outlook: outlook({ cached: 0, cacheMiss: 'otherEffort', obstacle: 'thinking' }) },
}
export const NoSummaryHere: Story = {
  args: {
    data: fixtures.dialogData({ unavailable: [{ feature: 'summary', missing: 'compaction' }] }),
    outlook: outlook({ tokens: { ...forecast.tokens, summary: null } }),
  },
}
