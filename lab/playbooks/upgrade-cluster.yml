- ansible.builtin.import_playbook: playbooks/facts.yml

- name: Tell the API server who the members are
  hosts: kube_control_plane[0]
  vars_files: [tasks/vars.yml]
  vars:
    members: '{{ groups.etcd | map("extract", hostvars, "ip") }}'
  tasks:
    - name: Write the members into kubeadm-config
      ansible.builtin.raw: >-
        {{ kubectl }} -n kube-system get configmap kubeadm-config -o yaml |
        sed -e '/:2379$/d'
        -e 's|^\( *\)endpoints:$|&{% for member in members %}\n\1- https://{{ member }}:2379{% endfor %}|' |
        {{ kubectl }} -n kube-system replace --validate=false -f -
    - name: Restart the API server
      ansible.builtin.raw: lab-machine {{ inventory_hostname }} restart-api-server
