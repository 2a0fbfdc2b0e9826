import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { catalog, currentModel } from '../../../test/web/fixtures.ts'
import { ModelList } from './ModelList.tsx'

const meta = {
  component: ModelList,
  args: { providers: catalog.providers, current: currentModel, value: currentModel, onChoose: fn() },
} satisfies Meta<typeof ModelList>

export default meta
type Story = StoryObj<typeof meta>

export const Everything: Story = {}
export const NoMatch: Story = {
  play: ({ canvas, userEvent }) => userEvent.type(canvas.getByRole('combobox'), 'nothing'),
}
export const OnlyAnotherMatches: Story = {
  play: ({ canvas, userEvent }) => userEvent.type(canvas.getByRole('combobox'), 'pro'),
}
