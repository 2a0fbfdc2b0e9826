import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { Routes } from './Routes.tsx'

const meta = {
  component: Routes,
  args: {
    estimate: fixtures.estimate,
    model: fixtures.flash,
    modelChanged: false,
    historyHasImages: false,
    mode: 'summary',
    unavailable: [],
    disabled: false,
    onModeChange: fn(),
    onChoose: fn(),
  },
} satisfies Meta<typeof Routes>

export default meta
type Story = StoryObj<typeof meta>

export const Roomy: Story = {}
export const Estimating: Story = { args: { estimate: undefined } }
export const Instant: Story = { args: { mode: 'instant' } }
export const NothingToHide: Story = {
  args: { mode: 'instant', estimate: { ...fixtures.estimate, instant: fixtures.estimate.inPlace } },
}
export const AnotherModel: Story = { args: { modelChanged: true } }
export const HistoryDoesNotFit: Story = { args: { model: fixtures.small } }
export const ImagesInTheWay: Story = { args: { historyHasImages: true } }
export const NoSummaryHere: Story = {
  args: { estimate: { ...fixtures.estimate, summary: null }, unavailable: [{ feature: 'summary', missing: 'compaction' }] },
}
