import type { Meta, StoryObj } from '@storybook/react-vite'
import { Section } from './Section.tsx'

export default { component: Section } satisfies Meta<typeof Section>

export const WithIntro: StoryObj<typeof Section> = {
  args: { title: 'Steps', intro: 'They run in this order.', children: 'Trim' },
}
