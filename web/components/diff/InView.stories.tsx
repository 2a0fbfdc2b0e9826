import type { Meta, StoryObj } from '@storybook/react-vite'
import { InView } from './InView.tsx'

const meta = {
  component: InView,
  args: { estimate: 40, children: () => <p>Drawn while it is in view.</p> },
} satisfies Meta<typeof InView>

export default meta
type Story = StoryObj<typeof meta>

export const Near: Story = {}
