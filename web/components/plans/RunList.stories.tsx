import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as plans from '../../../test/web/plans-fixtures.ts'
import { RunList } from './RunList.tsx'

const meta = {
  component: RunList,
  args: { runs: plans.page().runs, onOpen: fn(), onResume: fn() },
} satisfies Meta<typeof RunList>

export default meta
type Story = StoryObj<typeof meta>

export const Runs: Story = {}
export const Empty: Story = { args: { runs: [] } }
export const NoMatch: Story = {
  play: ({ canvas, userEvent }) => userEvent.type(canvas.getByRole('searchbox'), 'zebra'),
}
export const SearchedByGroup: Story = {
  play: ({ canvas, userEvent }) =>
    userEvent.type(canvas.getByRole('searchbox'), canvas.getAllByRole('heading')[0]!.textContent),
}
