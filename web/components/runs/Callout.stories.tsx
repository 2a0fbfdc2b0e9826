import type { Meta, StoryObj } from '@storybook/react-vite'
import { Button } from '../../dsh/primitives.tsx'
import { Callout } from './Callout.tsx'

const meta = {
  component: Callout,
  args: { heading: 'Next: 2/3 Keep failed files', actions: <Button variant="primary">Start next phase</Button> },
} satisfies Meta<typeof Callout>

export default meta
type Story = StoryObj<typeof meta>

export const Plain: Story = {}
export const Amber: Story = { args: { mark: 'warning', remarks: ['It has passed its token limit.'] } }
