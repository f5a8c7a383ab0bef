// Next calls this as each navigation begins.
export { announceNavigation as onRouterTransitionStart } from '@/components/shell/navigation-bar';
