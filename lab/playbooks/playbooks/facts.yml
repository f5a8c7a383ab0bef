- name: Reach every host
  hosts: all
  tags: [always]
  tasks:
    - name: Fail on a host that is down
      ansible.builtin.raw: test ! -e "$LAB/down/{{ inventory_hostname }}"
