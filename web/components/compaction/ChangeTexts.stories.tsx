import type { Meta, StoryObj } from '@storybook/react-vite'
import { ChangeTexts } from './ChangeTexts.tsx'

const meta = {
  component: ChangeTexts,
  args: { texts: { before: '<b>Output</b>', after: '[compacted]', pages: 1 }, error: null, page: 1, onPage() {} },
} satisfies Meta<typeof ChangeTexts>

export default meta
type Story = StoryObj<typeof meta>

export const OnePage: Story = {}
export const Paged: Story = { args: { texts: { before: 'The middle of it.', after: '', pages: 3 }, page: 2 } }
export const Loading: Story = { args: { texts: undefined } }
export const SessionMovedOn: Story = { args: { texts: null } }
